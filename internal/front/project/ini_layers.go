package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// projectLayers are the ini files of a project, weakest first, without "Engine.ini" or "Game.ini".
var projectLayers = []string{
	"Config/Default", "Config/Generated", "Config/Custom/{custom}/Default",
	"Config/{platform}/{platform}", "Platforms/{platform}/Config/{platform}",
	"Config/{platform}/Generated{platform}", "Platforms/{platform}/Config/Generated{platform}",
	"Config/{platform}/Custom/{custom}/{platform}", "Platforms/{platform}/Config/Custom/{custom}/{platform}",
	"Config/{dedicated}", "Config/User",
}

// pluginLayers go on top of all the project's.
var pluginLayers = []string{"Config/", "Config/{platform}/{platform}"}

const dedicatedPrefix = "DedicatedServer"

// iniReader reads each ini file once, however many builds have it.
type iniReader struct {
	disk   *disk
	parsed map[string]iniEntries
}

// stack returns the entries that the layers below root give a variant.
func (r *iniReader) stack(root *folder, layers []string, v variant) (entries iniEntries) {
	values := [...]struct{ placeholder, value string }{{"{platform}", v.platform}, {"{custom}", v.custom}, {"{dedicated}", v.server}}
	for _, layer := range layers {
		for _, known := range values {
			if known.value != "" {
				layer = strings.ReplaceAll(layer, known.placeholder, known.value)
			}
		}
		for _, file := range layerFiles(root, layer) {
			entries = append(entries, r.read(file)...)
		}
	}
	return entries
}

func (r *iniReader) read(path string) iniEntries {
	entries, done := r.parsed[path]
	if done {
		return entries
	}
	if file := r.disk.read(path); file != nil {
		parsed, problem := parseIni(file)
		if entries = parsed; problem != nil {
			r.disk.report(path, problem.Line, problem.Reason)
		}
	}
	r.parsed[path] = entries
	return entries
}

// layerFiles returns the Engine and Game files of one layer. One that still has a placeholder matches nothing.
func layerFiles(root *folder, layer string) []string {
	dir, prefix := path.Split(layer)
	f := root.child(strings.Split(strings.TrimSuffix(dir, "/"), "/")...)
	if f == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.files[iniFile]), func(file string) bool {
		return !oneOf(filepath.Base(file), prefix+"Engine.ini", prefix+"Game.ini")
	})
}

// configuredPlatforms returns the platforms that have ini files of their own below root.
func configuredPlatforms(root *folder) (platforms []string) {
	for _, parent := range []*folder{root.child("Config"), root.child("Platforms")} {
		if parent == nil {
			continue
		}
		for _, f := range parent.children {
			if name := filepath.Base(f.path); isIniPlatform(name) && hasPlatformFiles(root, name) {
				platforms = append(platforms, name)
			}
		}
	}
	return platforms
}

func hasPlatformFiles(root *folder, platform string) bool {
	return slices.ContainsFunc(projectLayers, func(layer string) bool {
		return strings.Contains(layer, "{platform}") && len(layerFiles(root, strings.ReplaceAll(layer, "{platform}", platform))) > 0
	})
}

// isIniPlatform rules out the names that only cooking and compiling use, such as WindowsServer and Win64.
func isIniPlatform(name string) bool {
	endsIn := func(suffix string) bool { return hasSuffixFold(name, suffix) }
	return !slices.ContainsFunc([]string{"Server", "Client", "Editor"}, endsIn) && strings.EqualFold(iniPlatform(name), name)
}

// iniPlatform returns the name that ini files use for a platform of a descriptor.
func iniPlatform(name string) string {
	for _, suffix := range []string{"NoEditor", "Server", "Client"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if oneOf(name, "Win64", "Win32") {
		return windows
	}
	return name
}
