package num

// wide is the unevaluated sum hi + lo, which carries about 106 bits. Pow needs
// the extra bits because it multiplies the error of a logarithm by up to 745.
type wide struct{ hi, lo float64 }

// sum returns a + b exactly.
func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum returns a + b exactly, provided |a| >= |b| or a is 0.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// halves splits x into two parts of 26 bits, whose products are exact.
func halves(x float64) (hi, lo float64) {
	scaled := float64(x * (1<<27 + 1))
	hi = scaled - (scaled - x)
	return hi, x - hi
}

// product returns a × b exactly, barring overflow and underflow.
func product(a, b float64) wide {
	p := float64(a * b)
	aHi, aLo := halves(a)
	bHi, bLo := halves(b)
	return wide{p, float64(aHi*bHi) - p + float64(aHi*bLo) + float64(aLo*bHi) + float64(aLo*bLo)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) times(b wide) wide {
	p := product(a.hi, b.hi)
	return wide{p.hi, p.lo + (float64(a.hi*b.lo) + float64(a.lo*b.hi))}
}
