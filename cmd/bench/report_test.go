package main

import "testing"

func TestRatiosAreTakenWithinEachRound(t *testing.T) {
	baton := &contender{name: "Baton", rates: []float64{300, 400, 900}}
	peer := &contender{name: "Peer", rates: []float64{100, 400, 200}}
	want := `### Batch

| Engine | records/s | Slowest round | Fastest round | Against Peer |
|---|---|---|---|---|
| Baton | 400 | 300 | 900 | 3.00x |
| Peer | 200 | 100 | 400 | 1.00x |
`
	if got := standings("Batch", "records/s", []*contender{baton, peer}, []*contender{peer}).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMedianAndPercentilesOfUnsortedValues(t *testing.T) {
	var values []float64
	for i := 200; i > 0; i-- {
		values = append(values, float64(i))
	}
	got := [4]float64{median(values), percentile(values, 50), percentile(values, 99), percentile(values[:30], 99)}
	if want := [4]float64{100.5, 100, 198, 200}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
