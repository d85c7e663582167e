package expr

import "slices"

// MaxLanes is the most sets of inputs that [VM.EvalLanes] takes at once.
const MaxLanes = 128

// A gathering is the inputs and results of EvalLanes, as columns.
type gathering struct {
	cells []float64
	in    [][]float64
}

// EvalLanes evaluates p once for each offset, with values[offset:] as inputs.
// It copies them into columns for [VM.EvalColumns], which is the faster call if
// they are in columns already. The results belong to the VM and last until its
// next EvalLanes.
//
// It panics if p is not [Program.Pure], if there are more than [MaxLanes]
// offsets, or if an input lies outside values.
func (vm *VM) EvalLanes(p *Program, values []float64, offsets []uint32) []float64 {
	n, g := len(offsets), &vm.gathered
	if p.impure || n > MaxLanes {
		panic("expr: EvalLanes needs a pure program and at most MaxLanes offsets")
	}
	if n == 0 {
		return nil
	}
	g.cells = slices.Grow(g.cells[:0], (1+len(p.refs))*n)
	g.in = slices.Grow(g.in[:0], len(p.refs))[:len(p.refs)]
	clear(g.in)
	g.gather(&p.head, values, offsets)
	for i := range p.code {
		g.gather(&p.code[i], values, offsets)
	}
	vm.EvalColumns(p, g.in, g.cells[:n])
	return g.cells[:n:n]
}

// gather fills the column of the input that ins reads, unless it is filled.
func (g *gathering) gather(ins *instruction, values []float64, offsets []uint32) {
	if ins.mode != fromInput || g.in[ins.index] != nil {
		return
	}
	start := (1 + int(ins.index)) * len(offsets)
	column, from := g.cells[start:start+len(offsets)], values[ins.arg:]
	for lane, at := range offsets {
		column[lane] = from[at]
	}
	g.in[ins.index] = column
}

// StoreLanes is [VM.EvalLanes], and stores plus + result at out[offset] for each
// lane. It returns the sum of what it stored, which is finite only if all of that is.
func (vm *VM) StoreLanes(p *Program, plus float64, values []float64, offsets []uint32, out []float64) (total float64) {
	for lane, x := range vm.EvalLanes(p, values, offsets) {
		x = plus + x
		out[offsets[lane]], total = x, total+x
	}
	return total
}
