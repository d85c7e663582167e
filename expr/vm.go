package expr

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// VM runs programs. The zero value is ready to use. It grows its scratch space
// to fit the deepest program it has run, and otherwise allocates nothing. Each
// goroutine needs its own.
type VM struct {
	stack []float64 // the values under the top one
	spare []float64 // the stack for an Eval inside a Go function
	err   error

	columns  columnMachine
	gathered gathering
	oneLane  oneLane
}

// Eval returns the value of p, whose input i is in[i]. It panics if in is too
// short. If a Go function panics, Eval returns NaN at once; see [VM.TakePanic].
func (vm *VM) Eval(p *Program, in []float64) float64 {
	// Most formulas are this load and up to two instructions, so nothing is set
	// up in advance: the stack is not looked at until something is pushed.
	x := p.head.c
	if p.head.mode == fromInput {
		x = affine(in[p.head.arg], p.head.k, x)
	}
	if len(p.code) == 0 {
		return x
	}
	for pc := 0; uint(pc) < uint(len(p.code)); pc++ {
		ins := &p.code[pc]
		y := ins.c
		if ins.mode == fromInput {
			y = affine(in[ins.arg], ins.k, y)
			// Sums and products of inputs are most of what runs, and a few
			// direct branches reach them sooner than the jump table below.
			if ins.op == opMul {
				x = float64(x * y)
				continue
			}
			if ins.op == opAddPlus {
				x = x + y + ins.plus
				continue
			}
		} else if ins.mode == fromStack {
			x, y = vm.pop(), x
		}
		switch ins.op {
		case opAdd:
			x += y
		case opSub:
			x -= y
		case opMul:
			x = float64(x * y)
		case opDiv:
			x = divide(x, y)
		case opMin:
			x = min(x, y)
		case opMax:
			x = max(x, y)
		case opScale:
			x = affine(x, ins.k, y)
		case opClamp:
			x = min(max(x, ins.k), y)
		case opLess: // These two are num.Less without its call.
			x = number(x < y && !num.Equal(x, y))
		case opGreater:
			x = number(x > y && !num.Equal(x, y))
		case opNot:
			x = number(!truth(x))
		case opAnd:
			x = number(truth(x) && truth(y))
		case opOr:
			x = number(truth(x) || truth(y))
		case opIf:
			if !truth(x) {
				pc += int(ins.arg)
			}
		case opElse:
			pc += int(ins.arg)
		case opEndIf:
			vm.pop()
		case opPush:
			if len(vm.stack) < cap(vm.stack) { // growing it is a call, so that is left to step
				vm.stack = vm.stack[:len(vm.stack)+1]
				vm.stack[len(vm.stack)-1], x = x, y
				continue
			}
			fallthrough
		default:
			x, pc = vm.step(p, pc, x, y)
		}
	}
	return x
}

// step runs the instruction at pc. It returns the new top of the stack and the
// last instruction done with. Both pass through the call so that Eval need not
// keep them in memory.
func (vm *VM) step(p *Program, pc int, x, y float64) (float64, int) {
	switch ins := &p.code[pc]; ins.op {
	case opPush:
		vm.push(x)
		x = y
	case opTuck:
		vm.push(y)
	case opCurve:
		x = p.functions[ins.index].curve.at(x)
	case opCall:
		result, ok := vm.call(p.functions[ins.index], int(ins.arg), x)
		if !ok {
			return math.NaN(), len(p.code)
		}
		x = result
	case opLookup:
		vm.push(x)
		under := len(vm.stack) - int(ins.arg)
		x = p.functions[ins.index].lookup.at(vm.stack[under:])
		vm.stack = vm.stack[:under]
	case opLerp:
		b := vm.pop()
		x = lerp(vm.pop(), b, x)
	case opChain:
		vm.push(opcode(ins.arg).apply(vm.pop(), x))
	case opSkipAnd, opSkipOr:
		if truth(x) == (ins.op == opSkipOr) {
			return number(truth(x)), pc + int(ins.arg)
		}
	default:
		x = ins.op.apply(x, y)
	}
	return x, pc
}

func (vm *VM) push(x float64) { vm.stack = append(vm.stack, x) }

func (vm *VM) pop() float64 {
	last := len(vm.stack) - 1
	x := vm.stack[last]
	vm.stack = vm.stack[:last]
	return x
}

// call runs a Go function on the top n values, of which x is the last.
func (vm *VM) call(f *function, n int, x float64) (result float64, ok bool) {
	if n > 0 {
		vm.push(x)
	}
	stack := vm.stack
	under := len(stack) - n
	// The function may use this VM, which must not disturb its arguments.
	vm.stack, vm.spare = vm.spare[:0], nil
	defer func() {
		if !ok {
			vm.err = panicError(f.name, recover())
			under = 0
		}
		vm.stack, vm.spare = stack[:under], vm.stack
	}()
	return f.call(stack[under:len(stack):len(stack)]), true
}

func panicError(name string, value any) error {
	if err, ok := value.(error); ok {
		return fmt.Errorf("function %s panicked: %w", quote(name), err)
	}
	return fmt.Errorf("function %s panicked: %v", quote(name), value)
}

// TakePanic returns what a Go function last panicked with, and forgets it. It
// returns nil if none has panicked since the last call.
func (vm *VM) TakePanic() error {
	err := vm.err
	vm.err = nil
	return err
}
