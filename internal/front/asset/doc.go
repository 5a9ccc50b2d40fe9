// Package asset reads the Blueprints and levels in a project's uncooked .uasset and .umap files. It reports what the
// files say, judges nothing, and never writes.
//
// # Library
//
// A [Library] is the Content folders of one project. On first use it reads every file's tables, and the declarations
// of every Blueprint, in parallel. All of it is safe for concurrent use; what it returns is shared, so do not change it.
//
//	Library.Classes     Class → Variables, Functions, Components, Timelines, Defaults
//	Class.Graphs        Graph → Node → Pin ⇄ Pin, decoded on first use
//	Library.Levels      Asset → Actor → Overrides and Components, decoded on first use
//	Library.ActorFiles  the same for external actors, whose files are also read only then
//	Library.Naming      the classes whose graphs may use an identifier, without decoding any
//	Class.MayUse        narrows that to the functions that are wired to such a node
//	Library.Census      what could not be read, and whether "no Blueprint does this" can be a fact
//	Library.Of          who switches the replication settings of a C++ class; it needs ActorFiles too
//
// # Names
//
// Compare names without case, as the engine does; they can hold spaces and punctuation. A [Ref] names a class or another
// object. C++ classes lack their A or U prefix, and Blueprint classes end in _C. Redirects are already applied.
//
// # Values
//
// A file stores only the [Properties] that differ from the parent's. [Class.Default] follows Blueprint parents; what it
// does not find is decided by the C++ class [Class.Native].
//
// # Graphs
//
// Control runs from output to input pins for which [Pin.IsExec] holds. A node without such pins is pure, and runs when
// its output is read: follow input links backwards. An unlinked input has the value [Pin.Default] or [Pin.DefaultObject].
// [NodeKind] says what [Node.Member] means and which pins matter. [Class.Entry] gives the node where a function starts.
//
// Collapsed graphs and macros are not expanded. Enter [Library.Body] at the output of a Tunnel node that has the name of
// the outer node's input pin, and leave through a Tunnel's input in the same way. The engine's own macros, such as
// Switch Has Authority, have no body in a project and are known only by Member. Nothing stops a macro from using itself.
//
// Widgets and animation Blueprints also read properties and call functions through bindings, which are not nodes and are
// not decoded. There, a name that the file may mention and no node uses may still be in use.
//
// Compiled bytecode is never read, because it can be older than the graphs.
//
// # Unknown is not empty
//
// Every error of this package is an [*Unread] with a [Cause]. A file whose tables or declarations fail a check gives no
// Class and is in the Census. Graphs and actors are checked when they are decoded, so a Class can still fail there: take
// it to do anything with the names that [Asset.MayMention] allows.
//
// Package assettest writes assets for tests.
package asset
