package expr

// opener is a "(", "?" or "not" whose end is still to come.
type opener struct {
	symbol byte
	call   bool  // a "(" after the name of a function
	tight  bool  // a "not" straight after an arithmetic operator or a comparison
	token  int32 // index into scanner.tokens
	outer  nesting
}

// nesting measures how deep the parser and compiler will recurse. It has to be
// bounded, since under WebAssembly the call stack does not grow.
type nesting struct {
	depth int32
	floor int32 // depth before the current run of unary - and ^, which another operator ends
}

func (s *scanner) closeParenthesis() *Error {
	s.closeNots()
	switch open := s.innermost(); {
	case open.symbol == '?':
		return s.unclosed()
	case open.symbol != '(':
		return s.fail(s.pos, `")" has no "(" before it`)
	case open.call:
		s.tokens[open.token-1].end = int32(s.pos + 1)
	}
	s.end()
	s.take(')', 1)
	return nil
}

// closeNots ends every "not" that reaches up to here.
func (s *scanner) closeNots() {
	for s.innermost().symbol == '!' {
		s.end()
		s.take(')', 0)
	}
}

func (s *scanner) innermost() opener {
	if len(s.open) == 0 {
		return opener{}
	}
	return s.open[len(s.open)-1]
}

// descend starts an expression one level below depth.
func (s *scanner) descend(depth int32) { s.nesting = nesting{depth + 1, depth + 1} }

func (s *scanner) end() {
	s.nesting = s.innermost().outer
	s.open = s.open[:len(s.open)-1]
}

func (s *scanner) begin(o opener, width int) {
	o.token, o.outer = int32(len(s.tokens)), s.nesting
	s.descend(s.depth)
	s.open = append(s.open, o)
	s.take(o.symbol, width)
}
