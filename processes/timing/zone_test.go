package timing

import (
	"strings"
	"testing"
	"time"
)

func TestZonesAreNamedInAnyCase(t *testing.T) {
	for name, want := range map[string]string{"": "UTC", "utc": "UTC", "america/new york": "America/New_York", "Asia/Calcutta": "Asia/Calcutta"} {
		if zone, err := LoadZone(name); err != nil || zone.String() != want {
			t.Errorf("%q: got %v, %v", name, zone, err)
		}
	}
}

func TestAnUnknownZoneGetsTheNearestName(t *testing.T) {
	const none = "name one such as"
	for name, want := range map[string]string{
		"Europe/Berln": `did you mean "Europe/Berlin"?`, "New York": `"America/New_York"?`, "Europe/Tokyo": `"Asia/Tokyo"?`,
		"Amerika/Los_Angelos": `"America/Los_Angeles"?`, "Europe-Paris": `"Europe/Paris"?`,
		"Local": none, "localtime": none, "PST": none, "GMT+2": none, "+01:00": none, "Mars/Olympus": none, "../etc": none,
	} {
		_, err := NewRule(Spec{Cron: "@daily", Timezone: name}, nil)
		wantInvalid(t, name, err, want)
	}
}

func TestOnlyNightHoursAreRepeated(t *testing.T) {
	var repeated set
	for name := range strings.FieldsSeq(zoneNames) {
		zone, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		reached := wall(0)
		for s := range stretches(zone, epoch, epoch+20*365*secondsPerDay, false) {
			for at := s.from; at < reached; at += secondsPerMinute {
				repeated |= setOf(time.Unix(int64(at), 0).UTC().Hour())
			}
			reached = s.to
		}
	}
	if repeated == 0 || repeated&^nightHours != 0 {
		t.Errorf("the hours %v are repeated", repeated.list())
	}
}
