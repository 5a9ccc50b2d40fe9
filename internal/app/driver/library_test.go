package driver_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/config"
)

func TestWhichFoldersAreTakenForLibraries(t *testing.T) {
	for name, test := range map[string]struct {
		code, config string
		leftOut      bool
	}{
		"plain C++":                  {code: "void Codec::Run() {}", leftOut: true},
		"calls the project":          {code: "void Run() { ATurret::StaticClass(); }", leftOut: true},
		"a namesake's other methods": {code: "void ATurret::Compress() {}", leftOut: true},
		"defines a method":           {code: "void ATurret :: Part() { Ammo = 0; }"},
		"defines an RPC":             {code: "void ATurret::Part_Implementation() { Ammo = 0; }"},
		"defines gameplay tags":      {code: `UE_DEFINE_GAMEPLAY_TAG(TAG_Hit, "Hit");`},
		"first-party":                {code: "void Codec::Run() {}", config: "first-party = ['Source/Outpost/Parts']"},
	} {
		dir, opts := example(t)
		folder, configFile := filepath.Join(dir, "Source/Outpost/Parts"), filepath.Join(dir, config.FileName)
		overlay := source.Overlay{
			configFile:                        []byte(test.config),
			filepath.Join(folder, "Last.cpp"): []byte("#include \"Turret.h\"\n" + test.code),
		}
		rewrite(t, filepath.Join(dir, "Source/Outpost/Turret.h"), strings.NewReplacer("protected:", "void Part();\nprotected:").Replace)
		for i := range 30 {
			overlay[filepath.Join(folder, fmt.Sprint(i, ".cpp"))] = []byte("#pragma once\n}")
		}
		opts.Configs = &config.Finder{Overlay: overlay}
		result := check(t, driver.New(opts), overlay)
		listed := len(result.LeftOut) == 1 && result.LeftOut[0].Path == folder
		if parsed := len(result.Incomplete) >= 30; listed != test.leftOut || parsed == test.leftOut {
			t.Errorf("%s: left out %v, and %d files were not understood", name, result.LeftOut, len(result.Incomplete))
		}
	}
}
