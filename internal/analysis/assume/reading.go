package assume

// Guesses about declarations that are out of sight.
var (
	EngineNaming = define("engine-naming",
		"an undeclared name follows the engine's conventions: `A` and `U` start objects, `GX` "+
			"a global, `XX_` an enumerator, and capitals a macro")
	GeneratedNames = define("generated-names",
		"as in the code that the engine generates, `Execute_X` calls an interface's event `X`, and `X_Implementation` is the body of `X`")
	MutatorName = define("mutator-name",
		"a statement that calls an engine struct's unlisted method named `Set...`, `Add...` or the like changes the struct")
	ArgumentIsRead = define("argument-is-read",
		"an engine function only reads a property that it is passed, unless it is given the address or is listed as having an out-argument")
	AssetsNameWhatTheyUse = define("assets-name-what-they-use",
		"a Blueprint that only the levels of functional tests refer to is not also loaded by its path from code, settings or data")
	CallbackRunsAtOnce = define("callback-runs-at-once",
		"an unlisted engine function runs the lambda that it is given before it returns")
)
