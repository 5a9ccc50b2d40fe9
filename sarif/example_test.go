package sarif_test

import (
	"fmt"
	"strings"

	"github.com/replint/replint/sarif"
)

func ExampleMarshal() {
	log, _, err := sarif.Marshal(sarif.Run{
		Tool: "lint",
		Root: `Q:\Repo`,
		Results: []sarif.Result{{
			Rule:     "missing-super",
			Message:  "Inherited properties do not replicate.",
			Location: sarif.Location{Path: `Q:\Repo\My Game\Gun.cpp`, Line: 12, Column: 1, EndLine: 12, EndColumn: 9},
		}},
	})
	fmt.Println(strings.Contains(string(log), `"uri": "My%20Game/Gun.cpp"`), err)
	// Output: true <nil>
}
