package save

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// A codec either writes the fields that it is shown, or reads into them and
// checks them. So one function describes a record, and the two ways cannot drift
// apart. Writing changes no field.
type codec struct {
	out      wire.Writer
	in       *wire.Reader // nil when writing
	entities int          // how many the snapshot has
}

func (c *codec) reading() bool { return c.in != nil }

// unsigned codes a number from 0 up to a limit.
func unsigned[T ~uint8 | uint32 | uint64 | int | int64](c *codec, x *T, limit uint64, what string) {
	if c.reading() {
		*x = T(c.in.UpTo(limit, what))
	} else {
		c.out.Uint(uint64(*x))
	}
}

// signed codes a number that fits in 32 bits.
func signed[T int | int32](c *codec, x *T, what string) {
	if !c.reading() {
		c.out.Int(int64(*x))
	} else if n := c.in.Int(); n == int64(int32(n)) {
		*x = T(n)
	} else {
		c.in.Fail(fmt.Errorf("%s %d is out of range", what, n))
	}
}

// list codes a count and that many items. Reading makes room as items arrive,
// not for the count that is claimed.
func list[T any](c *codec, items *[]T, code func(*codec, *T)) {
	if c.reading() {
		for n := c.in.Count(); n > 0 && !c.in.Failed(); n-- {
			var zero T
			*items = append(*items, zero)
			code(c, &(*items)[len(*items)-1])
		}
		return
	}
	c.out.Count(len(*items))
	for i := range *items {
		code(c, &(*items)[i])
	}
}

func (c *codec) bits(x *uint64) { unsigned(c, x, math.MaxUint64, "") }

func (c *codec) flag(b *bool) {
	if c.reading() {
		*b = c.in.Bool()
	} else {
		c.out.Bool(*b)
	}
}

func (c *codec) text(s *string) {
	if c.reading() {
		*s = c.in.String()
	} else {
		c.out.String(*s)
	}
}

func (c *codec) name(s *string) {
	c.text(s)
	if c.reading() && strings.TrimSpace(*s) == "" {
		c.in.Fail(errors.New("the name is blank"))
	}
}

// word codes a string that must be one of a few.
func (c *codec) word(s *string, known ...string) {
	c.text(s)
	if c.reading() && !slices.Contains(known, *s) {
		c.in.Fail(fmt.Errorf("%.40q is none of %s", *s, strings.Join(known, ", ")))
	}
}

func (c *codec) float(x *float64) {
	if c.reading() {
		*x = c.in.Float()
	} else {
		c.out.Float(*x)
	}
}

func (c *codec) finite(x *float64) {
	c.float(x)
	switch {
	case !c.reading():
	case !num.Finite(*x):
		c.in.Fail(fmt.Errorf("%v is %w", *x, ErrNotFinite))
	case *x == 0:
		*x = 0 // The engine holds no −0.
	}
}

// optional codes a finite number, or NaN for none.
func (c *codec) optional(x *float64) {
	given := !math.IsNaN(*x)
	c.flag(&given)
	if given {
		c.finite(x)
	} else if c.reading() {
		*x = math.NaN()
	}
}
