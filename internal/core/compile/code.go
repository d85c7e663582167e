package compile

import "sync/atomic"

// A Code is where the executor keeps the code that it has made of a formula or a list. That may
// depend on any rule, so it only lasts until the next load. Sandboxes may use it side by side.
type Code struct{ kept atomic.Pointer[keptCode] }

type keptCode struct {
	loads uint64
	// code is of one of the executor's types, which this package does not know.
	code any
}

// Kept returns what was kept since the last load, or nil.
func (k *Code) Kept(c *Catalog) any {
	if kept := k.kept.Load(); kept != nil && kept.loads == c.loads {
		return kept.code
	}
	return nil
}

// Keep has [Code.Kept] return some code.
func (k *Code) Keep(c *Catalog, code any) { k.kept.Store(&keptCode{c.loads, code}) }

// NextCall numbers the lines that set something off, as their code is made.
func (c *Catalog) NextCall() int64 { return c.calls.Add(1) }
