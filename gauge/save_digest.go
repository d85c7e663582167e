package gauge

import (
	"encoding/binary"
	"math"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// A digest hashes values in order.
type digest uint64

func (d digest) bits(x uint64) digest { return digest(act.Scatter(uint64(d)*31 + x + 1)) }

func (d digest) text(s string) digest { return d.bits(hashText(s)) }

func (d digest) number(x float64) digest {
	if isNone(x) {
		return d.bits(1) // CPUs make different NaNs
	}
	return d.bits(math.Float64bits(x))
}

func (d digest) flag(set bool) digest {
	if set {
		return d.bits(1)
	}
	return d
}

// hashText takes eight bytes at a time, since names are most of what is hashed.
func hashText(s string) uint64 {
	hash := uint64(len(s))
	for ; len(s) > 8; s = s[8:] {
		hash = act.Scatter(hash ^ binary.LittleEndian.Uint64([]byte(s[:8])))
	}
	var last [8]byte
	copy(last[:], s)
	return act.Scatter(hash*0x9E3779B97F4A7C15 ^ binary.LittleEndian.Uint64(last[:]))
}

func (d digest) value(v save.Value) digest {
	return d.bits(uint64(v.Kind)).number(v.Number).text(v.Text)
}

func (d digest) modifier(c *compile.Compiler, cl *compile.Clause) digest {
	m := savedModifier(c, cl)
	return d.text(m.Attribute).text(m.Tags).bits(uint64(m.Op)).value(m.Value).text(m.When).bits(uint64(m.Priority)).text(m.Group)
}

func (d digest) definition(a *Attribute) digest {
	d = d.text(a.Formula).text(string(a.Reduce)).text(string(a.Round)).text(string(a.Pool))
	for _, part := range a.Parts {
		d = d.text(part.Name).text(string(part.Reduce))
	}
	return d.value(compile.SavedValue(a.Min)).value(compile.SavedValue(a.Max))
}

func (d digest) triggers(states []save.Trigger, again *bool) digest {
	for _, t := range states {
		d = d.text(t.Template).text(t.On).text(t.What).bits(uint64(t.Index)).bits(uint64(t.Wait)).bits(uint64(t.Again)).flag(t.True)
		*again = *again || t.Wait > 0 || t.Again > 0
	}
	return d
}
