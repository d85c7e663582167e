// Package diagram draws which attributes feed which, as DOT or as Mermaid.
package diagram

import (
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A Diagram is attributes, grouped by entity, and arrows from each input to its reader.
type Diagram struct {
	groups []group
	edges  []edge
}

type group struct {
	name  string
	nodes []node
}

type node struct {
	id          int
	name, value string
}

type edge struct {
	from, to int
	label    string
	dashed   bool
}

// DOT returns the diagram in the language of Graphviz.
func (d *Diagram) DOT() string {
	var b strings.Builder
	b.WriteString("digraph gauge {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
	for i, g := range d.groups {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=\"%s\";\n", i, escapeDOT(g.name))
		for _, n := range g.nodes {
			fmt.Fprintf(&b, "    n%d [label=\"%s\\n%s\"];\n", n.id, escapeDOT(n.name), n.value)
		}
		b.WriteString("  }\n")
	}
	for _, e := range d.edges {
		fmt.Fprintf(&b, "  n%d -> n%d", e.from, e.to)
		if e.label != "" {
			fmt.Fprintf(&b, " [label=\"%s\"]", escapeDOT(e.label))
		}
		if e.dashed {
			b.WriteString(" [style=dashed]")
		}
		b.WriteString(";\n")
	}
	return b.String() + "}\n"
}

// Mermaid returns the diagram as a Mermaid flowchart.
func (d *Diagram) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	for i, g := range d.groups {
		fmt.Fprintf(&b, "  subgraph e%d[\"%s\"]\n", i, escapeMermaid(g.name))
		for _, n := range g.nodes {
			fmt.Fprintf(&b, "    n%d[\"%s = %s\"]\n", n.id, escapeMermaid(n.name), n.value)
		}
		b.WriteString("  end\n")
	}
	for _, e := range d.edges {
		arrow := "-->"
		if e.dashed {
			arrow = "-.->"
		}
		if e.label != "" {
			arrow += `|"` + escapeMermaid(e.label) + `"|`
		}
		fmt.Fprintf(&b, "  n%d %s n%d\n", e.from, arrow, e.to)
	}
	return b.String()
}

// escapeDOT keeps a name text: Graphviz reads backslash codes and HTML entities in labels.
func escapeDOT(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(notation.Printable(text))
}

// escapeMermaid keeps a name text: Mermaid reads HTML, Markdown and its own directives in labels.
func escapeMermaid(text string) string {
	var b strings.Builder
	for _, r := range notation.Printable(text) {
		if strings.ContainsRune("\"#%&*<>\\`$:;~[]_", r) {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
