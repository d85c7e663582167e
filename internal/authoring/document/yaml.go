package document

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

var errTooDeep = fmt.Errorf("lists and maps nest deeper than the limit of %d", MaxDepth)

func parseYAML(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var documents []*yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err == io.EOF {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

// A yamlReader turns the library's nodes into ours.
type yamlReader struct {
	*file
	yamlLines []int // YAML also breaks lines at three characters that editors do not
	anchored  map[*yaml.Node]built
	aliased   size // what the aliases so far stand for
	stopped   bool // a limit was passed
}

type built struct {
	*Node
	size
}

// A size measures a node with its aliases expanded.
type size struct{ values, bytes, depth int }

func (s *size) add(t size) {
	s.values += t.values
	s.bytes += t.bytes
	s.depth = max(s.depth, t.depth+1)
}

func (f *file) readYAML(text string) []*Node {
	// The library refuses the version that editors write. Nothing here depends
	// on it, since scalars are taken as text.
	text = regexp.MustCompile(`(?m)^%YAML 1\.2\b`).ReplaceAllString(text, "%YAML 1.1")
	r := yamlReader{file: f, yamlLines: f.lineStarts("\n\u0085\u2028\u2029"), anchored: map[*yaml.Node]built{}}
	roots, err := parseYAML(text)
	if err != nil {
		r.explain(text, err)
		return nil
	}
	var documents []*Node
	for _, root := range roots {
		documents = append(documents, r.node(root, 0).Node)
	}
	if r.stopped {
		return nil
	}
	return documents
}

func (r *yamlReader) offset(y *yaml.Node) int {
	return min(r.yamlLines[min(max(y.Line, 1), len(r.yamlLines))-1]+max(y.Column-1, 0), len(r.runes))
}

func (r *yamlReader) broken(at int, err error) built {
	if !r.stopped {
		r.problem(at, err)
	}
	return built{Node: &Node{Kind: Broken, file: r.file, offset: at}}
}

func (r *yamlReader) stop(at int, err error) built {
	b := r.broken(at, err)
	r.stopped = true
	return b
}

func (r *yamlReader) node(y *yaml.Node, depth int) built {
	at := r.offset(y)
	if r.stopped || depth > MaxDepth {
		return r.stop(at, errTooDeep)
	}
	if y.Kind == yaml.AliasNode {
		return r.alias(y, depth)
	}
	b := built{&Node{file: r.file, Value: y.Value}, size{values: 1, bytes: len(y.Value)}}
	var err error
	if b.offset, err = r.skipProperties(y, at); err != nil {
		b = r.broken(b.offset, err)
	} else if y.Kind == yaml.ScalarNode {
		b.Kind, b.style = Scalar, styleOf(y)
		if y.ShortTag() == "!!null" {
			b.Kind = Null
		}
	} else {
		r.collection(y, &b, depth)
	}
	if y.Anchor != "" {
		r.anchored[y] = b
	}
	return b
}

func (r *yamlReader) alias(y *yaml.Node, depth int) built {
	at := r.offset(y)
	b, done := r.anchored[y.Alias]
	if !done {
		return r.broken(at, fmt.Errorf("the YAML alias *%s stands inside its own anchor, so it never ends", y.Value))
	}
	r.aliased.add(b.size)
	switch {
	case r.aliased.values > MaxAliasValues || r.aliased.bytes > MaxAliasBytes:
		return r.stop(at, fmt.Errorf("YAML aliases expand past the limit of %d values or %d MiB; share attributes with extends instead", MaxAliasValues, MaxAliasBytes>>20))
	case depth+b.depth > MaxDepth:
		return r.stop(at, errTooDeep)
	}
	return b
}

// skipProperties returns where a node's content starts, after its anchor and
// its YAML tag. Any tag but a standard one is the start of a formula, lost.
func (r *yamlReader) skipProperties(y *yaml.Node, at int) (int, error) {
	if y.Kind != yaml.ScalarNode && y.Anchor == "" && y.Style&yaml.TaggedStyle == 0 {
		return at, nil // a block map starts where its first key does
	}
	for range 2 {
		if c := r.at(at); c != '&' && c != '!' {
			break
		} else if c == '!' && (r.at(at+1) != '!' || !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge"}, y.Tag)) {
			return at, errors.New(`YAML takes a leading ! for a type tag and drops it; put the formula in quotes, or write "not"`)
		}
		at = r.skip(r.skip(at, func(c rune) bool { return !unicode.IsSpace(c) }), unicode.IsSpace)
		for r.at(at) == '#' {
			at = r.skip(r.endOfLine(at), unicode.IsSpace)
		}
	}
	return at, nil
}

func styleOf(y *yaml.Node) style {
	switch y.Style &^ yaml.TaggedStyle {
	case yaml.SingleQuotedStyle:
		return singleQuoted
	case yaml.DoubleQuotedStyle:
		return doubleQuoted
	case yaml.LiteralStyle:
		return literal
	case yaml.FoldedStyle:
		return folded
	}
	return plain
}

func (r *yamlReader) collection(y *yaml.Node, b *built, depth int) {
	children := make([]*Node, len(y.Content))
	for i, child := range y.Content {
		c := r.node(child, depth+1)
		children[i] = c.Node
		b.add(c.size)
	}
	if r.stopped {
		return
	}
	if y.Style&yaml.FlowStyle != 0 && r.splitAtComma(y, children) {
		b.Kind = Broken
	} else if y.Kind == yaml.SequenceNode {
		b.Kind, b.Items = List, children
	} else {
		b.Kind, b.Pairs = Map, r.pairs(children)
	}
}

// pairs makes the entries of a map. Its own keys win over merged ones, and an
// earlier merged map over a later one.
func (r *yamlReader) pairs(children []*Node) []Pair {
	var own, merged []Pair
	for i := 0; i+1 < len(children); i += 2 {
		key, value := children[i], children[i+1]
		switch {
		case key.Kind == Broken:
		case key.Kind == List || key.Kind == Map:
			r.problem(key.offset, errors.New("a key must be a name; if this is a formula, put it in quotes"))
		case key.Value == "<<" && key.style == plain:
			merged = append(merged, r.merge(value)...)
		default:
			own = append(own, Pair{key, value})
		}
	}
	own = r.distinct(own)
	if merged == nil {
		return own
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(p Pair) bool {
		name := notation.Unquote(p.Key.Value)
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func (r *yamlReader) merge(value *Node) []Pair {
	maps := value.Items
	if value.Kind != List {
		maps = []*Node{value}
	}
	var pairs []Pair
	for _, m := range maps {
		if m.Kind != Map && m.Kind != Broken {
			r.problem(m.offset, errors.New("<< merges a map or a list of maps"))
		}
		pairs = append(pairs, m.Pairs...)
	}
	return pairs
}

// distinct reports and drops the entries whose key was already given.
func (f *file) distinct(pairs []Pair) []Pair {
	first := make(map[string]*Node, len(pairs))
	return slices.DeleteFunc(pairs, func(p Pair) bool {
		name := notation.Unquote(p.Key.Value)
		earlier, repeated := first[name]
		if repeated {
			f.problem(p.Key.offset, fmt.Errorf("duplicate key %q; it is first given on line %d", notation.Short(name), earlier.Position().Line))
		} else {
			first[name] = p.Key
		}
		return repeated
	})
}
