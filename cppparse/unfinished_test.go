package cppparse

import (
	"slices"
	"testing"
)

func TestHalfTypedCodeIsAProblem(t *testing.T) {
	for text, want := range map[string]bool{
		"void A::":                                  true,
		"void A::F()":                               true,
		"void A::F()\n{\n\tG();":                    true,
		"void A::F(\n{\n}":                          true,
		"void A::F\n{\n}\nvoid A::G()\n{\n}":        true,
		"struct A { UPROPERTY\nint32 B; };":         true,
		"UCLASS() class GAME_API : public B {};":    true,
		"void F()\n{\n\tSuper::G\n\tH(X);\n}":       true,
		"void F()\n{\n\tif (X) {} else\n\tH(X);\n}": false,
		"void F()\n{\n\tA->\n\t\tH(X);\n}":          false,
		"struct A {\nSLATE_BEGIN_ARGS(A)\n: _B(1)\n{}\nSLATE_END_ARGS()\n};": false,
		"int A[] = {1}\n;\nFVector B{1};":                                    false,
	} {
		f := Parse("a.cpp", text, NewMacros(Target{Major: 5, Minor: 8}, nil))
		got := len(f.Problems) > 0 || slices.ContainsFunc(f.Functions, func(fn *Function) bool { return fn.Body.Parse().Problem != nil })
		if got != want {
			t.Errorf("%q: a problem is %v, want %v", text, got, want)
		}
	}
}
