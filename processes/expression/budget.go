package expression

import (
	"errors"

	"github.com/shopspring/decimal"
)

// One evaluation may spend this much: a unit for each byte it makes, and a
// fraction for each it reads. That bounds both its memory and its time.
const (
	budget       = 128 << 20
	itemWeight   = 32
	readDiscount = 8
)

var errTooMuch = errors.New("this takes too much work or memory for one expression")

func (s *Scope) spend(units int) error {
	if s.spent += units; s.spent > budget {
		return errTooMuch
	}
	return nil
}

// made charges for a new value. A part that it holds twice counts twice, as it
// would once written out.
func (s *Scope) made(v any, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return v, s.spend(weigh(v, budget))
}

func (s *Scope) read(v any) error {
	return s.spend(weigh(v, budget*readDiscount) / readDiscount)
}

// weigh estimates v's size in bytes, and stops counting past limit.
func weigh(v any, limit int) int {
	weight := itemWeight
	switch v := v.(type) {
	case string:
		weight += len(v)
	case Markup:
		weight += len(v.HTML) + len(v.Text)
	case decimal.Decimal:
		weight += itemWeight + v.NumDigits()
	case []any:
		for _, item := range v {
			if weight += weigh(item, limit-weight); weight > limit {
				break
			}
		}
	case map[string]any:
		for key, item := range v {
			if weight += itemWeight + len(key) + weigh(item, limit-weight); weight > limit {
				break
			}
		}
	}
	return weight
}
