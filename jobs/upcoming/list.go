package upcoming

import (
	"cmp"
	"container/heap"

	"github.com/baton/baton/models"
)

// place is where an entry stands in the list, and so a cursor.
type place struct {
	At      models.Instant
	Process string
	ID      models.ID
}

// List returns a page of the entries, soonest first.
func (p *Plan) List(paging models.Paging) (page models.Page[Entry], err error) {
	last, err := models.KeyOf[place](paging.Cursor)
	if err != nil {
		return page, err
	}
	for _, day := range p.Days {
		if day.To <= last.At {
			continue
		}
		for due := p.headsAfter(day, last); len(due) > 0; due.advance() {
			if len(page.Items) == paging.Size() {
				e := page.Items[len(page.Items)-1]
				page.Next = models.CursorOf(place{e.At, e.Process, e.ID})
				return page, nil
			}
			page.Items = append(page.Items, due[0])
		}
	}
	return page, nil
}

// heads is a heap of each series' next entry within a day.
type heads []Entry

func (p *Plan) headsAfter(day Day, last place) (h heads) {
	shown := &Series{Process: last.Process, ID: last.ID}
	for e := range p.On(day) {
		from := last.At
		if compareSeries(e.Series, shown) <= 0 {
			from++
		}
		if e.Summary {
			if e.At >= from {
				h = append(h, e)
			}
		} else if at := e.next(max(from, e.At)); at < day.To {
			h = append(h, e.at(day, at))
		}
	}
	heap.Init(&h)
	return h
}

// advance puts the next entry of its series in place of the soonest.
func (h *heads) advance() {
	e := (*h)[0]
	if at := e.next(e.At + 1); at < e.Day.To && !e.Summary {
		(*h)[0] = e.at(e.Day, at)
		heap.Fix(h, 0)
	} else {
		heap.Pop(h)
	}
}

func (h heads) Len() int      { return len(h) }
func (h heads) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *heads) Push(e any)   { *h = append(*h, e.(Entry)) }

func (h heads) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].At, h[j].At), compareSeries(h[i].Series, h[j].Series)) < 0
}

func (h *heads) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
