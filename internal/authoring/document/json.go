package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// checkJSON returns nil if text is a series of JSON values. JSON has its own
// reader because the YAML library refuses \/, surrogate pairs and leading tabs.
func checkJSON(text string) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (f *file) explainJSON(text string, fault error) {
	var syntax *json.SyntaxError
	if !errors.As(fault, &syntax) {
		f.problem(max(len(f.runes)-1, 0), errors.New("the JSON ends early: a } or ] is missing"))
		return
	}
	before := text[:min(max(int(syntax.Offset)-1, 0), len(text))]
	at := utf8.RuneCountInString(before)
	afterComma := strings.HasSuffix(strings.TrimSpace(before), ",")
	err := fmt.Errorf("not valid JSON: %w", fault)
	switch r := f.at(at); {
	case r == '/' || r == '#':
		err = errors.New("JSON has no comments; delete this one, or write the file as YAML")
	case r == '`':
		err = errFence
	case r == 'N' || r == 'I':
		err = errors.New("JSON has no NaN or Infinity, and a formula goes in double quotes")
	case r == '\'':
		err = errors.New(`JSON strings take double quotes (")`)
	case (r == '}' || r == ']') && afterComma:
		err = fmt.Errorf("JSON allows no trailing comma; delete the one before this %c", r)
	case f.decimalComma(at):
		err = notation.Comma(f.numberAround(at))
	case r == '%':
		err = errors.New("a percentage is not a JSON number; write it as a fraction, such as 0.15")
	default:
		if _, foreign := notation.Foreign(string(r)); foreign != nil {
			err = foreign
		}
	}
	f.problem(at, err)
}

// A jsonReader builds nodes from text that is known to be valid.
type jsonReader struct {
	*file
	text         string
	decoder      *json.Decoder
	bytes, chars int // one offset, in both units
}

func (f *file) readJSON(text string) []*Node {
	r := jsonReader{file: f, text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	r.decoder.UseNumber()
	var documents []*Node
	for r.decoder.More() {
		n, err := r.value(0)
		if err != nil {
			f.problem(r.chars, err)
			return nil
		}
		documents = append(documents, n)
	}
	return documents
}

func (r *jsonReader) value(depth int) (*Node, error) {
	next := len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\n,:"))
	r.chars += utf8.RuneCountInString(r.text[r.bytes:next])
	r.bytes = next
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	n := &Node{Kind: Scalar, file: r.file, offset: r.chars}
	switch token := token.(type) {
	case nil:
		n.Kind, n.Value = Null, "null"
	case string:
		n.Value, n.style = token, doubleQuoted
	case json.Delim:
		return n, r.children(n, token, depth)
	default:
		n.Value = fmt.Sprint(token)
	}
	return n, nil
}

func (r *jsonReader) children(n *Node, opening json.Delim, depth int) error {
	var children []*Node
	for r.decoder.More() {
		child, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		children = append(children, child)
	}
	if opening == '[' {
		n.Kind, n.Items = List, children
	} else {
		n.Kind = Map
		for i := 0; i+1 < len(children); i += 2 {
			n.Pairs = append(n.Pairs, Pair{children[i], children[i+1]})
		}
		n.Pairs = r.distinct(n.Pairs)
	}
	_, err := r.decoder.Token()
	return err
}

// JSON returns the node as compact JSON, with the keys of a map in the order they were written.
func (n *Node) JSON() string {
	var b strings.Builder
	n.writeJSON(&b)
	return b.String()
}

func (n *Node) writeJSON(b *strings.Builder) {
	switch n.Kind {
	case List:
		b.WriteByte('[')
		for i, item := range n.Items {
			if i > 0 {
				b.WriteByte(',')
			}
			item.writeJSON(b)
		}
		b.WriteByte(']')
	case Map:
		b.WriteByte('{')
		for i, p := range n.Pairs {
			if i > 0 {
				b.WriteByte(',')
			}
			b.WriteString(quoteJSON(p.Key.Value) + ":")
			p.Value.writeJSON(b)
		}
		b.WriteByte('}')
	case Scalar:
		b.WriteString(n.scalarJSON())
	default:
		b.WriteString("null")
	}
}

// scalarJSON keeps a number or a truth value one, unless it was written in quotes.
func (n *Node) scalarJSON() string {
	if n.style != plain {
		return quoteJSON(n.Value)
	}
	if word := strings.ToLower(n.Value); word == "true" || word == "false" {
		return word
	}
	if json.Valid([]byte(n.Value)) {
		return n.Value // with all its digits
	}
	if x, err := notation.Number(n.Value); err == nil {
		return strconv.FormatFloat(x, 'g', -1, 64) // a spelling that JSON lacks, such as .5
	}
	return quoteJSON(n.Value)
}

func quoteJSON(s string) string {
	quoted, _ := json.Marshal(s) // a string always can be
	return string(quoted)
}
