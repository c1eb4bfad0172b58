package definition

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baton/baton/processes/steps"
)

func TestFieldsThatCannotWorkTogetherAreRefusedInPlace(t *testing.T) {
	for file, want := range map[string]string{
		"steps: [{id: a, log: hi, if: }]":                       `"if" must not be empty`,
		"source:\nsteps: [{id: a, log: hi}]":                    `line 2, column 8: "source" must not be empty`,
		"before: [{id: a, log: hi}]\nsteps: [{id: a, log: hi}]": `line 3, column 14: duplicate id "a"; the first is on line 2`,
		"steps: [{id: a, log: hi, always: true}]":               `"always" is only for steps under "after"`,
		"once: true\nsteps: [{id: a, log: hi}]":                 `line 2, column 7: "once" needs a "key"`,
		"key: record.id\nonce: 7\nsteps: [{id: a, log: hi}]":    `"once" must be true, false or a duration`,
		"expect: {min: 5, max: 2}\nsteps: [{id: a, log: hi}]":   `"min" must not be above "max"`,
		"steps: [{id: a, log: hi, retry: {backoff: 0.5}}]":      `"backoff" must be a number from 1`,
		"steps: [{id: a, log: hi, retry: {delay: 10}}]":         `the delay must be a duration`,
		"steps: [{id: a, log: hi, on_error: skip}]":             `one of fail_record, continue, fail_run`,
	} {
		if _, err := Parse([]byte("name: p\n" + file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v\nwant %s", file, err, want)
		}
	}
}

func TestRetryDelaysGrowAndYieldToRetryAfter(t *testing.T) {
	process, err := Parse([]byte("name: p\nsteps: [{id: a, log: hi, retry: {attempts: 5, delay: 10h, backoff: 2}}, {id: b, log: hi, retry: {delay: 1s}}]"))
	if err != nil {
		t.Fatal(err)
	}
	passing := &steps.Failure{Retryable: true}
	var got []string
	for attempts := 1; attempts <= 5; attempts++ {
		got = append(got, fmt.Sprint(process.Steps[0].RetryDelay(attempts, passing)))
	}
	got = append(got, fmt.Sprint(process.Steps[1].RetryDelay(2, &steps.Failure{Retryable: true, RetryAfter: 30 * time.Second})),
		fmt.Sprint(process.Steps[1].RetryDelay(1, &steps.Failure{})))
	if want := "10h0m0s true|20h0m0s true|24h0m0s true|24h0m0s true|0s false|30s true|0s false"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
