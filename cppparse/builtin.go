package cppparse

import (
	"fmt"
	"strings"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// builtInOpaque holds what the engine or the language defines, even if a bundled library or a test stub does too.
var builtInOpaque = wordSet(`UCLASS USTRUCT UINTERFACE UENUM UPROPERTY UFUNCTION UPARAM UMETA UDELEGATE TEXT UE_LOG
	GENERATED_BODY GENERATED_UCLASS_BODY GENERATED_USTRUCT_BODY GENERATED_IINTERFACE_BODY GENERATED_UINTERFACE_BODY
	check checkf checkSlow verify verifyf ensure ensureMsgf ensureAlways ensureAlwaysMsgf INDEX_NONE NULL FORCEINLINE
	true false TRUE FALSE nullptr this new delete const inline static virtual override public protected private`)

// engineMacros returns the macros that conditions may test.
func engineMacros(target Target) map[string]*Macro {
	const compare = "(ENGINE_MAJOR_VERSION*10000+ENGINE_MINOR_VERSION*100+ENGINE_PATCH_VERSION %s (a)*10000+(b)*100+(c))"
	definitions := []string{
		fmt.Sprint("ENGINE_MAJOR_VERSION ", target.Major),
		fmt.Sprint("ENGINE_MINOR_VERSION ", target.Minor),
		"ENGINE_PATCH_VERSION 1", // most projects run a hotfix, and tests for "newer than X.Y.0" mean to include them
		"UE_VERSION_NEWER_THAN(a,b,c) " + fmt.Sprintf(compare, ">"),
		"UE_VERSION_NEWER_THAN_OR_EQUAL(a,b,c) " + fmt.Sprintf(compare, ">="),
		"UE_VERSION_OLDER_THAN(a,b,c) " + fmt.Sprintf(compare, "<"),
		"WITH_SERVER_CODE 1", "WITH_EDITOR 1", "WITH_EDITORONLY_DATA 1", "WITH_PUSH_MODEL 1", "WITH_ENGINE 1",
		"__cplusplus 202002L",
	}
	macros := map[string]*Macro{}
	for _, definition := range definitions {
		m := newMacro("", "#define "+definition, nil)
		macros[m.Name] = m
	}
	return macros
}
