package expr

// opcode is what an instruction does. The top of the stack is called x and
// lives in a register; y is the instruction's operand. The comments show the
// stack before and after.
type opcode uint8

const (
	opPush    opcode = iota // x -> x y
	opTuck                  // x -> y x
	opScale                 // x -> x*k + c
	opAddPlus               // x -> x + y + plus
	opClamp                 // x -> min(max(x, k), c)

	// Binary operations: x -> x op y.
	opAdd
	opSub
	opMul
	opDiv
	opMin
	opMax
	opAnd
	opOr
	opLess
	opLessEqual
	opGreater
	opGreaterEqual
	opEqual
	opNotEqual
	opMod
	opPow

	// Unary operations: x -> op x.
	opNot
	opAbs
	opSqrt
	opFloor
	opCeil
	opRound
	opTrunc
	opExp
	opLog

	opCurve  // x -> functions[index](x)
	opCall   // arg values -> functions[index](values); with arg 0, x is dropped
	opLookup // arg keys -> functions[index](keys)
	opLerp   // a b x -> a + (b-a)*x
	opChain  // a x -> (a op x) x, where op is the comparison in arg

	// Jumps skip arg instructions. Lanes cannot part ways, so there they do
	// nothing: both sides run, and the instruction that ends the construct picks.
	opSkipAnd // x -> x, or if x is false: x -> 0 and jump past the opAnd
	opSkipOr  // x -> x, or if x is true: x -> 1 and jump past the opOr
	opIf      // x -> x, and jump past the opElse if x is false
	opElse    // x -> x, and jump to the opEndIf
	opEndIf   // condition x -> x; in lanes: condition a x -> condition ? a : x

	opcodeCount
)

// A family is a set of opcodes that the machines and the disassembler treat alike.
type family uint8

const (
	specialOp    family = iota // each has a case of its own
	loadingOp                  // puts y on the stack
	unaryOp                    // its meaning is in apply
	binaryOp                   // likewise
	comparisonOp               // a binary operation that gives 1 or 0, and may be chained
	jumpOp
)

// opcodes is the table of all opcodes. Every switch over them panics on one
// that it does not know, and the tests run each row on both machines.
var opcodes = [opcodeCount]struct {
	name   string
	family family
	takes  int // how many values it works on, x and y included
}{
	opPush:         {"push", loadingOp, 2},
	opTuck:         {"tuck", loadingOp, 2},
	opScale:        {"scale", specialOp, 1},
	opAddPlus:      {"add", specialOp, 2},
	opClamp:        {"clamp", specialOp, 1},
	opAdd:          {"add", binaryOp, 2},
	opSub:          {"sub", binaryOp, 2},
	opMul:          {"mul", binaryOp, 2},
	opDiv:          {"div", binaryOp, 2},
	opMin:          {"min", binaryOp, 2},
	opMax:          {"max", binaryOp, 2},
	opAnd:          {"and", binaryOp, 2},
	opOr:           {"or", binaryOp, 2},
	opLess:         {"lt", comparisonOp, 2},
	opLessEqual:    {"le", comparisonOp, 2},
	opGreater:      {"gt", comparisonOp, 2},
	opGreaterEqual: {"ge", comparisonOp, 2},
	opEqual:        {"eq", comparisonOp, 2},
	opNotEqual:     {"ne", comparisonOp, 2},
	opMod:          {"mod", binaryOp, 2},
	opPow:          {"pow", binaryOp, 2},
	opNot:          {"not", unaryOp, 1},
	opAbs:          {"abs", unaryOp, 1},
	opSqrt:         {"sqrt", unaryOp, 1},
	opFloor:        {"floor", unaryOp, 1},
	opCeil:         {"ceil", unaryOp, 1},
	opRound:        {"round", unaryOp, 1},
	opTrunc:        {"trunc", unaryOp, 1},
	opExp:          {"exp", unaryOp, 1},
	opLog:          {"log", unaryOp, 1},
	opCurve:        {"curve", specialOp, 1},
	opCall:         {"call", specialOp, 1},
	opLookup:       {"lookup", specialOp, 1},
	opLerp:         {"lerp", specialOp, 3},
	opChain:        {"chain", specialOp, 2},
	opSkipAnd:      {"skipand", jumpOp, 1},
	opSkipOr:       {"skipor", jumpOp, 1},
	opIf:           {"if", jumpOp, 1},
	opElse:         {"else", jumpOp, 1},
	opEndIf:        {"endif", specialOp, 3},
}

func (op opcode) String() string { return opcodes[op].name }

func (op opcode) isComparison() bool { return opcodes[op].family == comparisonOp }

func (op opcode) isUnary() bool { return opcodes[op].family == unaryOp }

// unhandled is what a switch panics with when it has no case for op.
func (op opcode) unhandled() string { return "expr: no case for the opcode " + op.String() }
