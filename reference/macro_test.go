package reference

import "testing"

func TestLookupMacro(t *testing.T) {
	mark := LookupMacro("MARK_PROPERTY_DIRTY_FROM_NAME_STATIC_ARRAY_INDEX")
	if mark.Kind != MacroMarkDirty || !mark.StaticArray || mark.Fast || mark.Arg(ArgObject) != 3 || mark.Arg(ArgParams) != -1 {
		t.Errorf("got %+v", mark)
	}
	reset := LookupMacro("RESET_REPLIFETIME_FAST_WITH_PARAMS")
	if reset.Kind != MacroReset || !reset.Fast || reset.Arg(ArgParams) != 2 || reset.Since != (Version{5, 8}) {
		t.Errorf("got %+v", reset)
	}
	if LookupMacro("DOREPLIFETIME_FAST") != nil {
		t.Error("found a macro that the engine lacks")
	}
	for _, macro := range Macros() {
		if LookupMacro(macro.Name) != macro {
			t.Errorf("%s is listed but not found", macro.Name)
		}
	}
}

func TestBadMacrosAreRejected(t *testing.T) {
	for text, want := range map[string]string{
		`macros = [{names = ["A", "A"], kind = "query"}]`:            "declared twice",
		`macros = [{names = ["A"], kind = "query", since = "4.28"}]`: "unknown release",
		`macros = [{names = ["A"], args = ["class"]}]`:               "lacks an argument",
		`macros = [{names = ["A"], kind = "mark-dirty"}]`:            "lacks an argument",
	} {
		_, err := buildMacros(decoded[macroFile](t, text))
		wantError(t, err, want)
	}
}
