package cppparse

import (
	"strings"
	"testing"
	"time"
)

func TestValidCodeThatTheGrammarRejects(t *testing.T) {
	for body, want := range map[string]string{
		"auto L = [&, X = F(A)](int32 B = {}, FPair C = {1, 2}) mutable noexcept { G(); };": "F G",
		"auto L = []<typename T>(T B = {}) -> T { return G(); };":                           "G",
		"Table[0](B = {F()});": " = F",
		"Queue->template Peek<T>(); F()->template Peek<T>(G()); A.template B<int, 2>().H();": "Peek Peek F G H B",
		"(*Queue).Peek<T>(); this->template Peek<T*>(); T::template Make<U>();":              "Peek Peek Make",
		"switch (F()) case 1: G(); H();":                                                     "F G H",
		"switch (0) case 0: default: if (F()) G(); else { H(); } I();":                       "if F G H I",
		"switch (A) default: switch (B) case 1: do {} while (F()); G();":                     "F G",
		"static struct FCache { FCache() {} int X; } Cache; F();":                            "F",
		"Text += LINE_TERMINATOR LINE_TERMINATOR; F(EOL EOL);":                               "+= F",
		"using enum EKind; using FList = TArray<int>; namespace N = A::B; F();":              "F",
		"if (A) [[likely]] { F(); } else [[unlikely]] G();":                                  "if F G",
		"switch (A) { case 1: F(); [[fallthrough]]; case 2: { G(); } default: ; }":           "F G",
		"auto L = [] mutable { F(); }; auto M = [*this]() constexpr { G(); };":               "F G",
		"auto L = [&Items = F(), ...Args = G()]() { H(); };":                                 "F G H",
		"F(Args...); (G(Args), ...); X = (H(Args) && ...); Y = sizeof...(Args);":             "F G = H =",
		"Item->~FItem(); P->FBase::Tick(); new (Memory) FItem(F()); ::G();":                  "FItem Tick F G",
		"int (*Pointer)(int) = F(); G();":                                                    "F G",
		"if constexpr (requires { A.B(); }) { F(); } delete[] G();":                          "if F G",
		"X = A ? F() : B = G(); Y = (unsigned)H(); Z = int32{I()};":                          "= F = G = H = I",
		"for (int I = 0, N = F(); auto& X : G()) H(); goto End; End: ;":                      "F G H",
		"decltype(auto) X = F(); const auto [A, B]{G()}; alignas(16) int Y[2]{};":            "F G",
		"F(TArray<int>{1, 2}, {}, FName()); return {G(), {}};":                               "F FName G",
		"X = F<A>(B) < C ? 1 : 2; Y = TIsSame<A, B>::Value || G<(1 > 2)>();":                 "= F = G",
		"if (A) { FBuoy* B = Owner.Site->template Peek<FBuoy>(0); B->N = 1; }":               "if Peek =",
		"FBuoy* B = Site->template Peek<FBuoy>(0); auto* C = A.B->Peek<T>(0);":               "Peek Peek",
		"Later([Copy] { ON_SCOPE_EXIT { F(); }; check(Copy) G(); }); int A[1]{H()};":         "Later F check G H",
		"float* SDK_RESTRICT P = (float* SDK_RESTRICT) F();":                                 "F",
	} {
		if got := calls(t, parse("void Run() {\n"+body+"\n}")); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestTheGrammarHasATimeLimit(t *testing.T) {
	text := "void Run() {" + "B += 1" + strings.Repeat(" + (A * 2)", 5000) + "; }"
	before := parseTimeLimit
	parseTimeLimit = time.Microsecond
	problem := parse(text).Functions[0].Body.Parse().Problem
	parseTimeLimit = before
	if problem == nil || !strings.Contains(problem.Reason, "time limit") {
		t.Errorf("problem = %v", problem)
	}
	if got := calls(t, parse("void Run() { while (Next()) { Other(); } }")); got != "Next Other" {
		t.Errorf("the next function has %q", got)
	}
}

func TestFoldedOperandsKeepTheirMeaning(t *testing.T) {
	for body, want := range map[string]string{
		"if (!F() && !G(1)) H();":               "if F G H",
		"X = (!F()) && G();":                    "= F G",
		"bReady && !F();":                       "F",
		"X = A ? !F() : nullptr; Y = this;":     "= F =",
		"return A < B || !F() || C == 0;":       "F",
		"F() = 0; while (!G()) H();":            "= F G H",
		"float X = F(), Y{G()}; auto Z = !H();": "F G H",
		"auto L = [Self = this, B = !F()] {};":  "F",
	} {
		if got := calls(t, parse("void Run() {\n"+body+"\n}")); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}
