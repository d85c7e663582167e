// Package graph has the algorithms for values that depend on one another. It
// knows nothing of attributes and stores no graph: the caller says what each node
// reads.
//
//   - To find all that some nodes depend on, use [Closure]. With the edges
//     reversed, that is all that a change makes stale.
//   - To put nodes in an order of evaluation, and find their cycles, use [Order].
//   - To do so without allocating, or when a node's inputs are only known by
//     evaluating it, use a [Walker].
//   - To choose where cycles are broken, by priority, use a [Cutter].
//
// Nothing recurses. The work is linear in nodes and edges, except that a Cutter
// repeats it for each round that holds a term, and sorts the nodes.
package graph
