package reference

// Confidence says how well a fact is established. Greater is surer, and data without a mark is Unverified.
type Confidence uint8

// The confidence marks.
const (
	Unverified Confidence = iota // checked against no source
	Community                    // reported by users of the engine
	Documented                   // stated in Epic's documentation
	Confirmed                    // read in engine text
)

var confidenceNames = []string{"unverified", "community", "documented", "confirmed"}

func (c Confidence) String() string { return confidenceNames[c] }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Confidence) UnmarshalText(text []byte) error { return parseEnum(c, confidenceNames, text) }
