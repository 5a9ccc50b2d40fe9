package lsp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/gate/policy"
)

// settings are the configurations of a scope's projects. While one is broken, its last version that worked stays in force.
type settings struct {
	working  map[string]*config.Config // by path
	problems []error
}

// configure starts afresh, so that the next analysis reads the configurations and baselines again.
func (s *scope) configure() {
	s.settings.problems, s.misread = nil, false
	configs := &config.Finder{Vet: s.settings.vet}
	s.gate = &policy.Gate{Configs: configs, FilterOf: policy.FilterOf}
	s.driver = driver.New(driver.Options{Paths: []string{s.path}, Configs: configs, Adjust: editorChecks, Reuse: true, InPlace: true})
}

func (s *settings) vet(path string, cfg *config.Config, err error) (*config.Config, error) {
	if err == nil {
		err = policy.CheckRules(cfg)
	}
	if err == nil {
		if _, err = policy.Rules(cfg.Select(), cfg.Ignore()); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	switch {
	case err == nil && s.working == nil:
		s.working = map[string]*config.Config{path: cfg}
	case err == nil:
		s.working[path] = cfg
	case s.working[path] != nil:
		s.problems = append(s.problems, fmt.Errorf("%w; the previous configuration stays in use", err))
	default:
		s.problems = append(s.problems, fmt.Errorf("%w; the defaults are in use", err))
	}
	return s.working[path], nil
}

func (s *settings) problem() error { return errors.Join(s.problems...) }

func (s *settings) baselines() (paths []string) {
	for _, cfg := range s.working {
		if cfg.Baseline() != "" {
			paths = append(paths, cfg.Baseline())
		}
	}
	return paths
}

// editorChecks leaves out the rules that can only produce hidden findings, since an editor does not count those.
func editorChecks(cfg *config.Config, opts *driver.Options) error {
	rules, err := policy.Rules(cfg.Select(), cfg.Ignore())
	opts.Rules = slices.DeleteFunc(rules, func(rule *lint.Rule) bool {
		severity, _ := cfg.Severity(rule.Name)
		return max(severity, rule.Severity) < policy.FilterOf(cfg).MinSeverity
	})
	opts.Coverage = cfg.Strict()
	return err
}
