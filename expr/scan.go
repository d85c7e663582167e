package expr

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// token is a piece of the formula. The parser sees only its symbol.
type token struct {
	symbol     byte   // '_' for an operand or the name of a function
	op         opcode // of a binary operator
	isRef      bool
	start, end int32   // in the source; for a function's name, end is past the ")"
	ref        int32   // into scanner.refs, if isRef
	value      float64 // of a number
}

// scanner prepares a formula for expr-lang's parser, which cannot read our
// references, accepts much that our language lacks, and reads some of ours
// differently. It checks that operands and operators alternate, and reduces the
// text to a skeleton with one byte for each token:
//
//	not Str@Wielder >= 10 and max(a, .5)   becomes   !(_<_)&&_(_,_)
//
// The parser arranges that into a tree, whose positions are indexes of tokens.
// Every comparison is shown as <, so that all of them chain, and what follows
// "not" is put in parentheses, so that it binds looser than they do.
type scanner struct {
	source string
	env    *Env
	pos    int
	tokens []token
	refs   []Ref // one for each appearance
	open   []opener
	nesting

	counted, runes int // source[:counted] has that many runes
}

func (s *scanner) scan() *Error {
	if s.skipSpace(); s.pos == len(s.source) {
		return s.fail(0, "the formula is empty")
	}
	for wantOperand := true; wantOperand || s.pos < len(s.source); s.skipSpace() {
		var err *Error
		if wantOperand {
			wantOperand, err = s.operand()
		} else {
			wantOperand, err = s.operator()
		}
		if err != nil {
			return err
		}
		if s.depth > MaxNesting {
			return s.fail(int(s.tokens[len(s.tokens)-1].start), tooDeep())
		}
	}
	s.closeNots()
	if len(s.open) > 0 {
		return s.unclosed()
	}
	return nil
}

// operand reads where a value must begin, and reports whether one is still due.
func (s *scanner) operand() (more bool, err *Error) {
	switch b := s.peek(0); {
	case isDigit(b) || b == '.' && isDigit(s.peek(1)):
		return false, s.number()
	case b == '(':
		s.begin(opener{symbol: '('}, 1)
	case b == '-':
		s.depth++
		s.take('-', 1)
	case b == '+':
		s.pos++
	case b == '!' && s.peek(1) != '=':
		s.not(1)
	case b == ')' && s.innermost().call && int(s.innermost().token) == len(s.tokens)-1:
		return false, s.closeParenthesis()
	case b == '$':
		return false, s.parameter()
	default:
		return s.word()
	}
	return true, nil
}

// word reads a keyword, a reference or the start of a call.
func (s *scanner) word() (more bool, err *Error) {
	start := s.pos
	name, n := ScanName(s.source[start:])
	if n == 0 {
		return false, s.missing("a value")
	}
	switch written := s.source[start : start+n]; written {
	case "and", "or":
		return false, s.missing("a value")
	case "not":
		s.not(n)
		return true, nil
	case "true", "false":
		s.take('_', n).value = number(written == "true")
		return false, nil
	}
	s.pos += n
	if !s.accept('(') {
		return false, s.attribute(name, start)
	}
	if kind, ok := takesName(name); ok && s.env.function(name) == nil {
		return false, s.named(kind, name, start)
	}
	if name == "same" && s.env.function(name) == nil {
		return false, s.same(start)
	}
	s.pos--
	s.tokens = append(s.tokens, token{symbol: '_', start: int32(start)})
	s.begin(opener{symbol: '(', call: true}, 1)
	return true, nil
}

func (s *scanner) number() *Error {
	// Take in all that is attached, so that 2x and 1.2.3 are refused whole.
	n := 0
	for ; ; n++ {
		b := s.peek(n)
		if !isDigit(b) && b != '.' && b != '_' && b|0x20 != 'e' &&
			(b != '+' && b != '-' || s.peek(n-1)|0x20 != 'e') {
			break
		}
	}
	attached := plainLength(s.source[s.pos+n:])
	text := s.source[s.pos : s.pos+n+attached]
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case attached == 0 && !num.Finite(value):
		return s.fail(s.pos, "the number "+quote(text)+" is too large")
	case attached > 0 || err != nil:
		if advice, ok := dropUnit(text); ok {
			return s.fail(s.pos, advice)
		}
		return s.fail(s.pos, quote(text)+" is not a number; write * to multiply, and backticks around a name that starts with a digit")
	}
	s.take('_', n).value = value
	return nil
}

func (s *scanner) not(width int) {
	tight := false
	if n := len(s.tokens); n > 0 {
		tight = strings.IndexByte("+-*/%^<", s.tokens[n-1].symbol) >= 0 || s.innermost().tight
	}
	s.begin(opener{symbol: '!', tight: tight}, width)
	s.take('(', 0)
}

// operator reads what follows a value, and reports whether another is then due.
func (s *scanner) operator() (more bool, err *Error) {
	switch b := s.peek(0); b {
	case ')':
		return false, s.closeParenthesis()
	case '?':
		s.closeNots()
		s.depth = s.floor
		s.begin(opener{symbol: '?'}, 1)
		return true, nil
	case ':':
		if s.closeNots(); s.innermost().symbol != '?' {
			return false, s.fail(s.pos, `":" has no "?" before it`)
		}
		s.end()
		s.descend(s.depth)
		s.take(b, 1)
		return true, nil
	case ',':
		if s.closeNots(); s.innermost().symbol == '?' {
			return false, s.unclosed()
		}
		if !s.innermost().call {
			return false, s.fail(s.pos, `"," only separates a function's arguments; write numbers like 1000 or 0.5`)
		}
		s.descend(s.innermost().outer.depth)
		s.take(b, 1)
		return true, nil
	}
	return true, s.infix()
}

func (s *scanner) infix() *Error {
	op, symbol, width := binaryOperator(s.source[s.pos:])
	if err := s.checkOperator(width > 0); err != nil {
		return err
	}
	if op == opAnd || op == opOr {
		s.closeNots()
		s.take(symbol, 0).op = op // the parser's && and || are two bytes
	} else if not := s.innermost(); not.tight {
		return s.fail(int(s.tokens[not.token].start), `it is unclear how far this "not" reaches; put it in parentheses: (not x)`)
	}
	if op == opPow {
		s.depth++
	} else {
		s.depth = s.floor
	}
	s.take(symbol, width).op = op
	return nil
}

// binaryOperator returns the operator at the start of text, which is not empty,
// the symbol the parser is to see, and its width: 0 if there is none.
func binaryOperator(text string) (op opcode, symbol byte, width int) {
	switch text[:min(2, len(text))] {
	case "<=":
		return opLessEqual, '<', 2
	case ">=":
		return opGreaterEqual, '<', 2
	case "==":
		return opEqual, '<', 2
	case "!=":
		return opNotEqual, '<', 2
	case "**":
		return opPow, '^', 2
	case "&&":
		return opAnd, '&', 2
	case "||":
		return opOr, '|', 2
	}
	if i := strings.IndexByte("+-*/%^<>", text[0]); i >= 0 {
		return [...]opcode{opAdd, opSub, opMul, opDiv, opMod, opPow, opLess, opGreater}[i], "+-*/%^<<"[i], 1
	}
	switch text[:plainLength(text)] {
	case "and":
		return opAnd, '&', 3
	case "or":
		return opOr, '|', 2
	}
	return 0, 0, 0
}

// take makes a token of the next width bytes.
func (s *scanner) take(symbol byte, width int) *token {
	s.tokens = append(s.tokens, token{symbol: symbol, start: int32(s.pos), end: int32(s.pos + width)})
	s.pos += width
	return &s.tokens[len(s.tokens)-1]
}

// peek returns the byte that far ahead, or 0 past the end.
func (s *scanner) peek(ahead int) byte {
	if s.pos+ahead < len(s.source) {
		return s.source[s.pos+ahead]
	}
	return 0
}

// accept moves past b if it is the next thing but for space.
func (s *scanner) accept(b byte) bool {
	start := s.pos
	if s.skipSpace(); s.peek(0) == b {
		s.pos++
		return true
	}
	s.pos = start
	return false
}

func (s *scanner) skipSpace() {
	for s.pos < len(s.source) {
		if b := s.source[s.pos]; b == ' ' {
			s.pos++
			continue
		} else if b > ' ' && b < utf8.RuneSelf {
			return
		}
		r, width := utf8.DecodeRuneInString(s.source[s.pos:])
		if !unicode.IsSpace(r) {
			return
		}
		s.pos += width
	}
}
