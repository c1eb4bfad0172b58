package views

import "testing"

func TestEveryPageParses(t *testing.T) {
	v, err := New()
	if err != nil || len(v.pages) == 0 {
		t.Fatalf("got no pages: %v", err)
	}
	for name, parse := range v.pages {
		if _, err := parse(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
