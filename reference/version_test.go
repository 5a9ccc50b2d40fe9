package reference

import "testing"

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]Version{"5.4": {5, 4}, " 4.27.2 ": {4, 27}, "6.10": {6, 10}} {
		if got, err := ParseVersion(text); got != want || err != nil {
			t.Errorf("ParseVersion(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "5", "5.", "5.x", "-5.1", "5.4-Studio", "5.1.2.3"} {
		_, err := ParseVersion(text)
		wantError(t, err, "is not an engine version")
	}
}

func TestParseSupportedVersion(t *testing.T) {
	for _, text := range []string{"4.27", "5.0", "5.8"} {
		if got, err := ParseSupportedVersion(text); got.String() != text || err != nil {
			t.Errorf("ParseSupportedVersion(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"4.26", "4.28", "5.9", "6.0"} {
		_, err := ParseSupportedVersion(text)
		wantError(t, err, "knows 4.27 to 5.8")
	}
}

func TestVersionsOrderByNumber(t *testing.T) {
	ordered := []Version{{}, {4, 9}, {4, 27}, {5, 0}, {5, 8}}
	for i, a := range ordered {
		for j, b := range ordered {
			if a.Before(b) != (i < j) || a.AtLeast(b) != (i >= j) || a.IsZero() != (i == 0) {
				t.Errorf("%v and %v are misordered", a, b)
			}
		}
	}
}
