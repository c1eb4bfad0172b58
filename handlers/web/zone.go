package web

import (
	"cmp"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/models/fault"
)

// zoneCookie holds the browser's zone; static/times.js sets it.
const zoneCookie = "baton_zone"

// zoneOf is the profile's zone, or else the browser's, or else UTC.
func zoneOf(c *gin.Context) *time.Location {
	browser, _ := c.Cookie(zoneCookie)
	zone, err := time.LoadLocation(cmp.Or(auth.UserOf(c.Request.Context()).Timezone, browser))
	if err != nil {
		return time.UTC
	}
	return zone
}

// wallTime reads a datetime-local field as a time in a zone. Of an hour that the clocks repeat, it is the first.
func wallTime(text, zoneName string) (time.Time, error) {
	const layout = "2006-01-02T15:04"
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return time.Time{}, fault.Errorf(fault.Invalid, "%.100q is not a time zone; open the form again", zoneName)
	}
	at, err := time.ParseInLocation(layout, text, zone)
	if err != nil {
		return at, fault.Errorf(fault.Invalid, "%.100q is not a date and time; give one such as 2027-01-31T09:00", text)
	}
	if at.Format(layout) != text {
		return at, fault.Errorf(fault.Invalid, "the clocks skip that time in %s; choose one before or after the change", zone)
	}
	if earlier := at.Add(-time.Hour); earlier.Format(layout) == text {
		return earlier, nil
	}
	return at, nil
}
