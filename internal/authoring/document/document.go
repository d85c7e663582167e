// Package document reads YAML and JSON into one kind of tree, in which every
// character of every value can be traced to its line and column, and reads CSV
// and the sheets of workbooks into a [Table] whose cells can be traced likewise. It knows
// nothing of rules. Aliases and merge keys are resolved, repeated keys are
// problems, and input past the limits is refused before it is expanded.
package document

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// The limits on one file.
const (
	MaxBytes = 16 << 20
	// MaxDepth limits how deep lists and maps nest, through aliases too.
	MaxDepth = 100
	// MaxMarks limits the punctuation that can start a value, and with it the
	// memory that the parser takes.
	MaxMarks = 2_000_000
	// MaxAliasValues and MaxAliasBytes limit what all aliases together stand for.
	MaxAliasValues = 500_000
	MaxAliasBytes  = 16 << 20
)

// A Kind tells the shapes of a [Node] apart.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
	// Broken stands where a problem has already been reported.
	Broken
)

// A Node is one value. Aliases share the node that they stand for.
type Node struct {
	Kind Kind
	// Value is the text of a Scalar, or of a Null such as "null".
	Value string
	Items []*Node
	Pairs []Pair

	file   *file
	offset int // in runes
	style  style
	steps  []step // made on first use
	text   *Text  // takes the place of file, in a node that was made of a text
}

// NodeOf returns a node that stands where text does, so that a table's cells can
// be read like a file's values. The caller gives a list or a map its contents.
func NodeOf(kind Kind, text Text) *Node {
	return &Node{Kind: kind, Value: text.Value, style: literal, text: &text}
}

// A Pair is one entry of a map.
type Pair struct{ Key, Value *Node }

type style uint8

const (
	plain style = iota
	singleQuoted
	doubleQuoted
	literal
	folded
)

// Position returns where the node starts.
func (n *Node) Position() Position {
	if n.text != nil {
		return n.text.Position()
	}
	return n.file.position(n.offset)
}

// Text returns the value of a scalar, tied to its place in the file.
func (n *Node) Text() Text {
	if n.text != nil {
		return *n.text
	}
	return Text{Value: n.Value, origin: n}
}

// Folds reports whether YAML joins the lines of this scalar with spaces.
func (n *Node) Folds() bool { return n.style == folded || n.style == plain }

// Read returns the documents of one file, and all that is wrong with it. The
// text is UTF-8, or UTF-16 with a byte order mark. It is read as JSON if it is
// valid JSON or its name ends in .json, and as YAML otherwise.
func Read(name string, r io.Reader) ([]*Node, []Problem) {
	text, err := decode(r)
	if err != nil {
		return nil, []Problem{{Start(name), err}}
	}
	f := newFile(name, text)
	if countMarks(text) > MaxMarks {
		f.problem(0, fmt.Errorf("the file has more than %d of the marks , : - ? [ { that start a value; split it into several files", MaxMarks))
		return nil, f.problems
	}
	if i := slices.Index(f.runes, 0); i >= 0 {
		f.problem(i, errors.New("a NUL character: this is not text, or is UTF-16 without a byte order mark; save it as UTF-8"))
		return nil, f.problems
	}
	var documents []*Node
	if fault := checkJSON(text); fault == nil {
		documents = f.readJSON(text)
	} else if strings.EqualFold(path.Ext(name), ".json") {
		f.explainJSON(text, fault)
	} else {
		documents = f.readYAML(text)
	}
	return documents, f.problems
}

// Decoder turns bytes into text. It composes accents, so that names which look
// the same are the same, whichever editor wrote them.
func Decoder() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), norm.NFC)
}

// decode returns the text with plain line ends and no trailing blanks, neither
// of which moves any other character to another line or column.
func decode(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", fmt.Errorf("the file is larger than the limit of %d MiB; split it into several files", MaxBytes>>20)
	}
	data, _, err = transform.Bytes(Decoder(), data)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.Grow(len(data) + 1)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		b.WriteString(strings.TrimRight(line, " \t\n\u00a0"))
		b.WriteByte('\n')
	}
	return b.String(), nil
}

func countMarks(text string) int {
	count := 0
	for _, mark := range ",:-?[{" {
		count += strings.Count(text, string(mark))
	}
	return count
}
