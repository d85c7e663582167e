package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, name, text string) *Node {
	t.Helper()
	documents, problems := Read(name, strings.NewReader(text))
	require.Empty(t, problems)
	require.Len(t, documents, 1)
	return documents[0]
}

func show(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	for _, p := range n.Pairs {
		parts = append(parts, p.Key.Value+"="+show(p.Value))
	}
	if n.Kind == List || n.Kind == Map {
		return "(" + strings.Join(parts, " ") + ")"
	}
	return n.Value
}

func TestEveryStyleOfScalarLocatesItsCharacters(t *testing.T) {
	for _, text := range []string{
		"k: é + Z",
		"k: &anchor !!str a + Z",
		"k: a +\n\n   b + Z",
		"k: 'it''s  Z'",
		`k: "a\t\"\u00e9\x41\U0001F600\x20 Z"`,
		"k: \"a \\\n   b\n  Z\"",
		"k: | # Y\n\n    a\n      b # c\n\n    é Z\n",
		"k: >-\n  a\n  b\n\n  Z\n",
		"k: |2\n     a\n  Z",
		"# a\u2028\nk: Z",
		"k: " + strings.Repeat("é + ", 500) + "Z",
		`{"k":	"a\/\ud83d\ude00\n Z"}`,
	} {
		before, _, _ := strings.Cut(text, "Z")
		want := Position{"f", strings.Count(before, "\n") + 1, len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1}
		for _, ending := range []string{"\n", "\r\n", "\r", " \t\n"} {
			if ending == " \t\n" && strings.Contains(text, "\\\n") {
				continue
			}
			value := read(t, "f", strings.ReplaceAll(text, "\n", ending)).Pairs[0].Value.Text()
			assert.Equal(t, want, value.From(strings.Index(value.Value, "Z")).Position(), "%q with %q", text, ending)
		}
	}
}

func TestEncodingsGiveTheSameTree(t *testing.T) {
	for _, text := range []string{"é: [1, 𝛼]\n", "e\u0301: [1, 𝛼]", "\t{\"é\": [1, \"𝛼\"]}", "%YAML 1.2\n---\né:\n\t\n- 1\n- 𝛼\n...\n"} {
		for _, encoder := range []interface{ String(string) (string, error) }{
			unicode.UTF8.NewEncoder(), unicode.UTF8BOM.NewEncoder(),
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(), unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder(),
		} {
			encoded, err := encoder.String(text)
			require.NoError(t, err)
			assert.Equal(t, "(é=(1 𝛼))", show(read(t, "f", encoded)))
		}
	}
}

func TestOwnKeysWinOverMergedOnes(t *testing.T) {
	n := read(t, "f", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}")
	assert.Equal(t, "(x=3 y=1 z=2)", show(n.Pairs[2].Value))
}

func TestMistakesAreNamedAtTheirCharacter(t *testing.T) {
	for _, c := range []struct{ name, text, place, cause string }{
		{"f", "a:\n\tb: 1", "2:1", "tab"},
		{"f", "a:\n  b: 1\n\tc: 1", "3:1", "tab"},
		{"f", "# x\na:\n  b:\n    c: 1\n    d: 1\n   e: 1", "6:4", "indentation"},
		{"f", "a: 1\r\nb: x ? 1 : 0", "2:10", "quotes"},
		{"f", "a: {b: x ? 1 : 0}", "1:10", "quotes"},
		{"f", "a: 1\nb: [D{FIRE} += 1]", "2:6", "quotes"},
		{"f", "a:\n  - `Max HP` += 1", "2:5", "backtick"},
		{"f", "a: 1\nb: \"open\nc: 2", "2:4", "never closed"},
		{"f", "a: 1\nb:2\nc: 3", "2:1", "space after the colon"},
		{"f", "a: [A += min(a, b)]", "1:5", "comma"},
		{"f", "a: {formula: min(a, b), min: 0}", "1:14", "comma"},
		{"f", "a: {base: 1,5}", "1:12", "decimal comma"},
		{"f", "a: [A += 1,5]", "1:11", "decimal comma"},
		{"f", "a: {base:1}", "1:5", "space after the colon"},
		{"f", "k: !a and b", "1:4", "quotes"},
		{"f", "k: ! a", "1:4", "quotes"},
		{"f", "k: &x !!a", "1:7", "quotes"},
		{"f", "a: 1\nb: 2\na: 3", "3:1", "first given on line 1"},
		{"f", "a:\u00a01\nb: 2", "2:2", "no-break"},
		{"f", "```yaml\na: 1\n```", "1:1", "Markdown"},
		{"f.json", "{\"a\": NaN}", "1:7", "NaN"},
		{"f", "a: &a [*a]", "1:8", "its own anchor"},
		{"f", "a: 1\nb: *c", "2:5", "unknown anchor"},
		{"f", "a: {<<: 1}", "1:9", "merges"},
		{"f", "a: 1\nb: x\x01", "2:5", "control"},
		{"f", "a\x00:\x00", "1:2", "UTF-16"},
		{"f", "{\"a\": 1,\n \"a\": 2}", "2:2", "duplicate"},
		{"f.json", "{\"é\": 1,\n}", "2:1", "trailing comma"},
		{"f.json", "{\"a\": 1} // b", "1:10", "comments"},
		{"f.json", "{\"a\": 1,5}", "1:9", "decimal comma"},
		{"f.json", "{\"a\": 15%}", "1:9", "percentage"},
		{"f.json", "{“a”: 1}", "1:2", "typographic"},
		{"f.json", "{\"a\": [1", "1:9", "ends early"},
	} {
		_, problems := Read(c.name, strings.NewReader(c.text))
		if assert.Len(t, problems, 1, c.text) {
			assert.Equal(t, c.name+":"+c.place, problems[0].Position.String(), c.text)
			assert.ErrorContains(t, problems[0], c.cause, c.text)
		}
	}
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessFileIsReadOnlyToTheLimit(t *testing.T) {
	var source endless
	_, problems := Read("f", &source)
	require.Len(t, problems, 1)
	assert.ErrorContains(t, problems[0], "16 MiB")
	assert.Equal(t, MaxBytes+1, source.read)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	laughs, merges, chain := "a0: &a0 [x, x]\n", "a0: &a0 {x: 1}\n", "a0: &a0 x\n"
	for i := 1; i < 200; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
		chain += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for cause, texts := range map[string][]string{
		"aliases expand": {laughs, merges, "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]"},
		"nest deeper":    {chain, strings.Repeat("[", 200) + strings.Repeat("]", 200), strings.Repeat("- ", 200), strings.Repeat("[", 20_000)},
		"marks":          {"[" + strings.Repeat("a,", MaxMarks) + "]"},
	} {
		for _, text := range texts {
			documents, problems := Read("f", strings.NewReader(text))
			assert.Empty(t, documents)
			if assert.Len(t, problems, 1, cause) {
				assert.ErrorContains(t, problems[0], cause)
			}
		}
	}
}

func TestAProblemIsOneLine(t *testing.T) {
	assert.Equal(t, "f:1:1: a b [0m", Problem{Start("f"), fmt.Errorf("a\nb\x1b[0m")}.Error())
}
