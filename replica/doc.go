// Package replica brings a server's entities to its clients, in two ways.
//
// To show values, a [Sender] turns what changed in an engine into compact
// messages, and a [mirror.Mirror] on each client applies them without knowing the
// rules. The game carries these messages whole and in order.
//
// To let a player's own actions show at once, a [Predictor] runs them in an
// engine on the client, and an [Authority] on the server has the last word.
// These messages may be lost, repeated or reordered.
//
// Values arrive with the same bits. Entities are named by their owner ids.
// There is no networking here: the game uses whatever it already has.
package replica
