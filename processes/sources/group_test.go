package sources

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/baton/baton/processes/expression"
)

// madeRecords is a source of so many records, each made when it is due.
type madeRecords struct {
	count int
	make  func(i int) string
}

func (m madeRecords) Fetch(_ context.Context, _ *Call, emit func([]byte) error) error {
	for i := range m.count {
		if err := emit([]byte(m.make(i))); err != nil {
			return err
		}
	}
	return nil
}

func listedRecords(records ...string) madeRecords {
	return madeRecords{len(records), func(i int) string { return records[i] }}
}

func groupInto(ctx context.Context, by string, source Kind, memory int, emit func([]byte) error) error {
	e, err := expression.Compile(by)
	if err != nil {
		return err
	}
	call := &Call{Scope: &expression.Scope{Vars: map[string]any{"field": "k"}}}
	return newGrouping(call.Scope, e, memory).run(ctx, call, source, emit)
}

func groupsOf(t *testing.T, by string, source Kind, memory int) (groups []string, err error) {
	var kept [][]byte
	err = groupInto(t.Context(), by, source, memory, func(group []byte) error {
		kept = append(kept, group)
		return nil
	})
	for _, group := range kept {
		groups = append(groups, string(group))
	}
	return groups, err
}

func TestGroupsKeepOrderAndText(t *testing.T) {
	source := listedRecords(`{"z":1.50,"k":1.0}`, `{"k":"1"}`, `{"k":null}`, `{"k":{"a":[10],"b":"x\n"}}`, `{"k":1,"é":"\u00e9"}`,
		`{"k":{"b":"x\n","a":[1e1]}}`, `{"k":9007199254740993}`, `{"k":9007199254740992}`, `{"k":"a"}`, `{"k":"A"}`, `{"k":0}`, `{"k":-0.00}`)
	want := []string{
		`{"key":1.0,"items":[{"z":1.50,"k":1.0},{"k":"1"},{"k":1,"é":"\u00e9"}]}`,
		`{"key":null,"items":[{"k":null}]}`,
		`{"key":{"a":[10],"b":"x\n"},"items":[{"k":{"a":[10],"b":"x\n"}},{"k":{"b":"x\n","a":[1e1]}}]}`,
		`{"key":9007199254740993,"items":[{"k":9007199254740993}]}`,
		`{"key":9007199254740992,"items":[{"k":9007199254740992}]}`,
		`{"key":"a","items":[{"k":"a"}]}`,
		`{"key":"A","items":[{"k":"A"}]}`,
		`{"key":0,"items":[{"k":0},{"k":-0.00}]}`,
	}
	for _, memory := range []int{1, 150, groupMemory} {
		if got, err := groupsOf(t, "record[vars.field]", source, memory); err != nil || !slices.Equal(got, want) {
			t.Errorf("in %d bytes: got %v, %v", memory, strings.Join(got, "\n"), err)
		}
	}
	if got, err := groupsOf(t, "record.k", listedRecords(), groupMemory); got != nil || err != nil {
		t.Errorf("no records give %v, %v", got, err)
	}
}

func TestGroupsAreTheSameThroughAFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var records, order, want []string
		items, keys := map[string][]string{}, 1+random.IntN(300)
		for i := range random.IntN(600) {
			key := fmt.Sprint(random.IntN(keys))
			records = append(records, fmt.Sprintf(`{"k":%s,"i":%d,"s":"%s"}`, key, i, strings.Repeat("x", random.IntN(200))))
			if items[key] = append(items[key], records[i]); len(items[key]) == 1 {
				order = append(order, key)
			}
		}
		for _, key := range order {
			want = append(want, `{"key":`+key+`,"items":[`+strings.Join(items[key], ",")+`]}`)
		}
		if got, err := groupsOf(t, "record.k", listedRecords(records...), 1+random.IntN(40_000)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%d records give %d groups, %v; want these %d: %v", len(records), len(got), err, len(want), want)
		}
	}
}

func TestGroupByErrorNamesTheRecord(t *testing.T) {
	got, err := groupsOf(t, "record.k", listedRecords(`{"k":1}`, `{"j":2}`), groupMemory)
	if want := `group_by: record 2: record.k: record has no field "k" (it has j)`; got != nil || err == nil || err.Error() != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func TestGroupPastTheRecordLimitIsRefused(t *testing.T) {
	large := `{"k":"acme","s":"` + strings.Repeat("x", 1<<20) + `"}`
	for before, wantFetched := range map[int]int{0: 10, maxWatched: maxWatched + 12} {
		fetched := 0
		got, err := groupsOf(t, "record.k", madeRecords{before + 12, func(i int) string {
			if fetched++; i < before {
				return fmt.Sprintf(`{"k":%d}`, i)
			}
			return large
		}}, groupMemory)
		if got != nil || fetched != wantFetched || !errors.Is(err, errRecordTooLarge) || !strings.Contains(err.Error(), `the group "acme"`) {
			t.Errorf("after %d others: %d groups of %d records, %v", before, len(got), fetched, err)
		}
	}
}

func TestGroupingStopsAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	for _, memory := range []int{1, groupMemory} {
		ctx, cancel := context.WithCancel(t.Context())
		full, emitted := errors.New("full"), 0
		refused := groupInto(ctx, "record", listedRecords("1", "2"), memory, func([]byte) error { emitted++; return full })
		stopped := groupInto(ctx, "record", listedRecords("1", "2"), memory, func([]byte) error { emitted++; cancel(); return nil })
		left, _ := os.ReadDir(folder)
		if !errors.Is(refused, full) || !errors.Is(stopped, context.Canceled) || emitted != 2 || len(left) > 0 {
			t.Errorf("in %d bytes: got %v and %v after %d groups, leaving %v", memory, refused, stopped, emitted, left)
		}
	}
}

func TestOnlyLargeInputsNeedTheTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	_, small := groupsOf(t, "record", listedRecords("1"), groupMemory)
	_, large := groupsOf(t, "record", listedRecords("1"), 1)
	if small != nil || large == nil || !strings.Contains(large.Error(), "TMPDIR") {
		t.Errorf("got %v and %v", small, large)
	}
}

func BenchmarkGroup(b *testing.B) {
	for _, size := range [][2]int{{1000, 100}, {100_000, 20}, {100_000, 100_000}, {1_000_000, 20}, {1_000_000, 1_000_000}} {
		records, groups := size[0], size[1]
		b.Run(fmt.Sprintf("%d_in_%d", records, groups), func(b *testing.B) {
			var peak uint64
			var stats runtime.MemStats
			seen := 0
			watch := func() {
				if seen++; seen%20_000 == 1 {
					runtime.ReadMemStats(&stats)
					peak = max(peak, stats.HeapInuse)
				}
			}
			source := madeRecords{records, func(i int) string {
				watch()
				return fmt.Sprintf(`{"id":%d,"customer":"C-%d","amount":19.90,"due":"2027-01-31"}`, i, i%groups)
			}}
			for b.Loop() {
				if err := groupInto(b.Context(), "record.customer", source, groupMemory, func([]byte) error { watch(); return nil }); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*records), "ns/record")
			b.ReportMetric(float64(peak>>20), "heap-MiB")
		})
	}
}
