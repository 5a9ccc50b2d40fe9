package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/testing/linttest"
)

func load(t *testing.T, text string) (*program.Program, *sym.Class) {
	p := linttest.New(t, "-- A.cpp --\n"+text).Analyse(t).Program
	return p, p.Class("FA", nil)
}

func spell[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func holder(n *ir.Instr) string { return n.Function().Symbol() }

func TestResolve(t *testing.T) {
	const members = `int32 X, Y; TArray<int32> List; FA* Next;
		int32& GetX() { return X; }
		int32& Twice() { return GetX(); }
		int32* Find(int32 I) { return I ? &List[I] : nullptr; }
		static int32& Same(int32& V) { return V; }
		int32& Even(int32 N) { if (N) return Odd(N - 1); return X; }
		int32& Odd(int32 N) { if (N) return Even(N - 1); return Y; }
		int32& Unseen();`
	for body, want := range map[string]string{
		"Twice() = 1;":                          "X",
		"Next->GetX() = 1;":                     "Next->X",
		"*Find(2) = 1;":                         "List[]",
		"Same(Y) = 1;":                          "Y",
		"Odd(3) = 1;":                           "X Y",
		"int32* P = &X; if (b) P = &Y; *P = 1;": "X Y",
		"int32* P = &X; P = &Y; *P = 1;":        "Y",
		"Unseen() = 1;":                         "Unseen()",
	} {
		p, class := load(t, "struct FA { "+members+" void F(bool b) { "+body+" } };")
		f := p.Body(class.Method("F"))
		store := f.Instrs[slices.IndexFunc(f.Instrs, func(n *ir.Instr) bool { return n.Op == ir.OpStore })]
		if got := spell(p.Resolve(store.Path), (*ir.Path).String); got != want {
			t.Errorf("%s writes %s, want %s", body, got, want)
		}
	}
}

func TestCallers(t *testing.T) {
	p, class := load(t, `struct FBase { virtual void Run() {} };
		struct FA : FBase { void Run() override {} void Vague() {} void Bind() { Done.AddRaw(this, &FA::Run); } };
		struct FOther { void Run() {} };
		void Direct(FA* A) { A->Run(); }
		void Virtual(FBase* B) { B->Run(); }
		void Qualified(FBase* B) { B->FBase::Run(); }
		void Unrelated(FOther* O) { O->Run(); }
		void Untyped() { Mystery()->Vague(); }`)
	if got := p.Callers(class.Method("Run")); spell(got.Sites, holder) != "Direct FA::Bind Virtual" || got.Hidden {
		t.Errorf("Run is called by %s, hidden = %v", spell(got.Sites, holder), got.Hidden)
	}
	if got := p.Callers(class.Method("Vague")); len(got.Sites) > 0 || !got.Hidden {
		t.Errorf("a call on an object of unknown type gives %+v", got)
	}
}

func TestDelegate(t *testing.T) {
	p, class := load(t, `struct FA {
		FSimpleMulticastDelegate Done, Lent;
		void Lambda() { Done.AddLambda([] {}); }
		void Method() { Done.AddRaw(this, &FA::Lend); }
		void Fire() { Done.Broadcast(); }
		void Lend() { Register(Lent); } };`)
	done := p.Delegate(class.Field("Done"))
	if got := spell(done.Closures, holder) + ", " + spell(done.Invocations, holder); got != "FA::Lambda FA::Method, FA::Fire" ||
		done.Hidden {
		t.Errorf("got %s, hidden = %v", got, done.Hidden)
	}
	if !p.Delegate(class.Field("Lent")).Hidden {
		t.Error("a delegate that is passed on is taken to be wholly in sight")
	}
}

func TestDelegateThatIsHandedItsListeners(t *testing.T) {
	for binding, want := range map[string]string{
		"Event.Add(Listener);":                "FA::Direct FA::Relayed FA::Stored",
		"Event.Add(MoveTemp(Listener));":      "FA::Direct FA::Relayed FA::Stored",
		"Event = Listener;":                   "FA::Direct FA::Relayed FA::Stored",
		"auto Copy = Listener; Event = Copy;": "FA::Direct FA::Relayed FA::Stored",
		`Event.AddUFunction(this, "Hear");`:   "",
	} {
		p, class := load(t, `struct FA {
			FSimpleMulticastDelegate Event;
			void Listen(int32 Order, FSimpleDelegate&& Listener) { `+binding+` }
			void Relay(FSimpleDelegate Listener) { Listen(0, MoveTemp(Listener)); Relay(Listener); }
			void Direct() { Listen(1, FSimpleDelegate::CreateRaw(this, &FA::Fire)); }
			void Relayed() { Relay(FSimpleDelegate::CreateLambda([] {})); }
			void Stored() { auto Made = FSimpleDelegate::CreateLambda([] {}); Relay(Made); }
			void Fire() { Event.Broadcast(); } };`)
		field := class.Field("Event")
		if event := p.Delegate(field); !event.Hidden || event.Escapes {
			t.Errorf("%s hidden = %v, escapes = %v", binding, event.Hidden, event.Escapes)
		}
		if got := spell(p.Handed(field), holder); got != want {
			t.Errorf("%s is handed the closures of %q, want %q", binding, got, want)
		}
		for _, closure := range p.Handed(field) {
			if !slices.Contains(p.HandedTo(closure), field) {
				t.Errorf("%s is not found from the closure of %s", binding, holder(closure))
			}
		}
	}
}

func TestMutationsReachTheCaller(t *testing.T) {
	const helpers = `struct FPair { int32 L, R; void Left() { L++; } void Both() { Left(); R = 0; } int32 Read() { return L; } };
		void Copy(FPair P) { P.L = 1; }
		void Point(FPair* P) { P->Left(); }
		void Flip(int32& A, int32& B, int32 N) { A = 0; if (N) Flip(B, A, N - 1); }`
	for call, want := range map[string]string{
		"Pair.Both()": "Pair.L Pair.R", "Pair.Read()": "", "Copy(Pair)": "", "Point(&Pair)": "Pair.L",
		"Flip(Pair.L, Pair.R, 2)": "Pair.L Pair.R",
	} {
		p, class := load(t, helpers+"struct FA { FPair Pair; void F() { "+call+"; } };")
		if got := spell(access.Of(p).WritesTo(class.Field("Pair")), func(w access.Write) string { return w.Path.String() }); got != want {
			t.Errorf("%s writes %q, want %q", call, got, want)
		}
	}
}
