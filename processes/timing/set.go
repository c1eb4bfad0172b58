package timing

import "math/bits"

// set holds numbers from 0 to 63.
type set uint64

// span is the numbers from low to high.
func span(low, high int) set { return 1<<(high+1) - 1<<low }

func setOf(numbers ...int) (s set) {
	for _, n := range numbers {
		s |= 1 << n
	}
	return s
}

func (s set) has(n int) bool { return s&(1<<n) != 0 }
func (s set) size() int      { return bits.OnesCount64(uint64(s)) }
func (s set) lowest() int    { return bits.TrailingZeros64(uint64(s)) }
func (s set) highest() int   { return bits.Len64(uint64(s)) - 1 }

// below counts the members that are less than n.
func (s set) below(n int) int { return (s & (1<<n - 1)).size() }

// nth counts from 0.
func (s set) nth(n int) int {
	for range n {
		s &= s - 1
	}
	return s.lowest()
}

func (s set) list() (numbers []int) {
	for ; s != 0; s &= s - 1 {
		numbers = append(numbers, s.lowest())
	}
	return numbers
}

// runs lists the first and last of each unbroken series.
func (s set) runs() (runs [][2]int) {
	for s != 0 {
		low := s.lowest()
		high := low + (^(s >> low)).lowest() - 1
		runs, s = append(runs, [2]int{low, high}), s&^span(low, high)
	}
	return runs
}

// step is the distance between neighbours, or 0 unless there are several, evenly spaced.
func (s set) step() int {
	step := s.nth(1) - s.lowest()
	if s.size() < 2 || s != stepping(s.lowest(), s.highest(), step) {
		return 0
	}
	return step
}

// period is step for a set that keeps its spacing round a dial of so many marks.
func (s set) period(marks int) int {
	if s.step()*s.size() != marks {
		return 0
	}
	return s.step()
}

func stepping(low, high, step int) (s set) {
	for n := low; n <= high; n += step {
		s |= 1 << n
	}
	return s
}
