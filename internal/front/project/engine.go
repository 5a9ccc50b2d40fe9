package project

import (
	"fmt"
	"path/filepath"

	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/reference"
)

// Engine is the engine version that a project is checked against.
type Engine struct {
	Version reference.Version
	Known   bool
	Source  string // a file's name, "--engine" or "assumed"
}

func (d *discovery) engine(g *group) Engine {
	if !d.Engine.IsZero() {
		return stated(d.Engine, "--engine")
	}
	if version := g.config().Engine(); !version.IsZero() {
		return stated(version, filepath.Base(g.config().Path()))
	}
	if lead := g.members[0]; lead.kind == gameUnit {
		// A plugin's own version says what it was packaged for, not what the game around it runs on.
		if engine := d.gameEngine(lead); engine.Known {
			return engine
		}
	} else if engine := newestPluginEngine(g); engine.Known {
		return engine
	}
	return Engine{Version: reference.Latest(), Source: "assumed"}
}

func stated(version reference.Version, source string) Engine {
	if latest := reference.Latest(); latest.Before(version) {
		version, source = latest, fmt.Sprintf("%s (%s, treated as %s)", source, version, latest)
	}
	return Engine{Version: version, Known: !version.IsZero(), Source: source}
}

func newestPluginEngine(g *group) (newest Engine) {
	for _, u := range g.members {
		for _, plugin := range u.plugins {
			desc := plugin.descriptor
			if version := leadingVersion(desc.EngineVersion); newest.Version.Before(version) {
				newest = stated(version, filepath.Base(desc.path))
			}
		}
	}
	return newest
}

func (d *discovery) gameEngine(game *unit) Engine {
	association := game.descriptor.EngineAssociation
	if version := leadingVersion(association); !version.IsZero() {
		return stated(version, filepath.Base(game.descriptor.path))
	}
	if root := d.engineRoot(game); root != "" {
		return stated(d.builtVersion(root), "Build.version")
	}
	return Engine{}
}

// engineRoot returns the folder that holds the Engine folder of a game's own engine, or "". An association that is no
// version is the path of an engine or one machine's name for it. None means an engine above.
func (d *discovery) engineRoot(game *unit) string {
	isRoot := func(dir string) bool { return !d.builtVersion(dir).IsZero() }
	association := game.descriptor.EngineAssociation
	if association == "" {
		return above(game.root.path, isRoot)
	}
	if root := fromDescriptor(game.root.path, association); isRoot(root) {
		return root
	}
	return ""
}

// engineFiles returns the files of a game's own engine in which a licensee may have added replicated properties.
func (d *discovery) engineFiles(lead *unit) (files []File) {
	if lead.kind != gameUnit {
		return nil
	}
	root := d.engineRoot(lead)
	if root == "" || within(lead.root.path, filepath.Join(root, "Engine")) {
		return nil
	}
	for _, class := range reference.Classes() {
		for _, name := range class.Sources {
			path := filepath.Join(root, "Engine", filepath.FromSlash(name))
			if _, err := d.disk.isDir(path); err == nil && !lead.root.config.Excludes(path) {
				files = append(files, File{Path: path, ThirdParty: true, OfEngine: true})
			}
		}
	}
	return files
}

var (
	majorVersion  = lazy.Regexp(`"MajorVersion"\s*:\s*(\d+)`)
	minorVersion  = lazy.Regexp(`"MinorVersion"\s*:\s*(\d+)`)
	versionPrefix = lazy.Regexp(`^\s*(?i:UE[_-]?)?([4-9]\.\d+)`)
)

// builtVersion returns the version of the engine whose source tree is at root, or zero.
func (d *discovery) builtVersion(root string) reference.Version {
	file, err := d.Overlay.Read(filepath.Join(root, "Engine", "Build", "Build.version"))
	if err != nil {
		return reference.Version{}
	}
	major, minor := majorVersion().FindStringSubmatch(file.Text), minorVersion().FindStringSubmatch(file.Text)
	if major == nil || minor == nil {
		return reference.Version{}
	}
	return leadingVersion(major[1] + "." + minor[1])
}

// leadingVersion reads "5.4", "5.4.0" and "5.4-Studio", and returns zero for anything else.
func leadingVersion(text string) (version reference.Version) {
	if match := versionPrefix().FindStringSubmatch(text); match != nil {
		version, _ = reference.ParseVersion(match[1])
	}
	return version
}
