package expr

import (
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// Disassemble lists the program's instructions, one to a line. Each works on
// the top of the stack, x; a binary operation that shows no operand takes both
// from the stack. The listing is for reading, and may change between versions.
func (p *Program) Disassemble() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%3d  %-7s %s\n", 0, "load", p.describe(&p.head, 0))
	for i := range p.code {
		line := fmt.Sprintf("%3d  %-7s %s", i+1, p.code[i].op, p.describe(&p.code[i], i+1))
		out.WriteString(strings.TrimRight(line, " "))
		out.WriteByte('\n')
	}
	return out.String()
}

// describe returns the operands of the instruction on the given line.
func (p *Program) describe(ins *instruction, line int) string {
	switch opcodes[ins.op].family {
	case loadingOp, binaryOp, comparisonOp:
		return p.describeOperand(ins)
	case unaryOp:
		return ""
	case jumpOp:
		return fmt.Sprintf("-> %d", line+1+int(ins.arg))
	}
	switch ins.op {
	case opScale:
		return describeAffine("x", ins)
	case opClamp:
		return num.Format(ins.k) + ", " + num.Format(ins.c)
	case opAddPlus:
		if isNegativeZero(ins.plus) {
			return p.describeOperand(ins)
		}
		return p.describeOperand(ins) + ", " + num.Format(ins.plus)
	case opCurve:
		return QuoteName(p.functions[ins.index].name)
	case opCall, opLookup:
		return fmt.Sprintf("%s/%d", QuoteName(p.functions[ins.index].name), ins.arg)
	case opChain:
		return opcode(ins.arg).String()
	case opLerp, opEndIf:
		return ""
	}
	panic(ins.op.unhandled())
}

func (p *Program) describeOperand(ins *instruction) string {
	switch ins.mode {
	case fromStack:
		return ""
	case fromConstant:
		return num.Format(ins.c)
	}
	return describeAffine(strings.Join(strings.Fields(p.refs[ins.index].Text), " "), ins)
}

func describeAffine(text string, ins *instruction) string {
	if ins.k != 1 {
		text += " * " + num.Format(ins.k)
	}
	switch {
	case ins.c < 0:
		text += " - " + num.Format(-ins.c)
	case !isNegativeZero(ins.c):
		text += " + " + num.Format(ins.c)
	}
	return text
}
