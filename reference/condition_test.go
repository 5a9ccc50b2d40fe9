package reference

import "testing"

func TestConditionNamesRoundTrip(t *testing.T) {
	for c := CondNone; c <= CondNetGroup; c++ {
		if got, ok := ParseCondition(c.String()); got != c || !ok {
			t.Errorf("ParseCondition(%q) = %v, %v", c, got, ok)
		}
	}
	for _, name := range []string{"", "OwnerOnly", "COND_Owner"} {
		wantError(t, new(Condition).UnmarshalText([]byte(name)), "unknown lifetime condition")
	}
}

func TestConditionSends(t *testing.T) {
	receivers := []Connection{
		{Owner: true},
		{Owner: true, Simulated: true},
		{Owner: true, Physics: true},
		{Simulated: true},
		{Simulated: true, Initial: true},
		{Simulated: true, Replay: true},
		{Simulated: true, InGroup: true},
	}
	for name, want := range map[string]string{
		"None": "xxxxxxx", "Custom": "xxxxxxx", "Dynamic": "xxxxxxx", "Never": ".......", "NetGroup": "......x",
		"InitialOnly": "....x..", "InitialOrOwner": "xxx.x..", "OwnerOnly": "xxx....", "SkipOwner": "...xxxx",
		"SimulatedOnly": ".x.xxxx", "SimulatedOnlyNoReplay": ".x.xx.x", "AutonomousOnly": "x.x....",
		"SimulatedOrPhysics": ".xxxxxx", "SimulatedOrPhysicsNoReplay": ".xxxx.x",
		"ReplayOrOwner": "xxx..x.", "ReplayOnly": ".....x.", "SkipReplay": "xxxxx.x",
	} {
		condition, _ := ParseCondition("COND_" + name)
		for i, to := range receivers {
			if got := condition.Sends(to); got != (want[i] == 'x') {
				t.Errorf("%s sends to %+v: %v", name, to, got)
			}
		}
	}
}
