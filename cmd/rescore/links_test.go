package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/README.md"} {
		pages, _ := filepath.Glob("../../" + pattern)
		for _, page := range pages {
			text, _ := os.ReadFile(page)
			for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
				target := page
				if found[1] != "" {
					target = filepath.Join(filepath.Dir(page), found[1])
				}
				if _, err := os.Stat(target); err != nil || found[2] != "" && !hasHeading(target, found[2]) {
					t.Errorf("%s: %s leads nowhere", page, found[0])
				}
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	text, _ := os.ReadFile(page)
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for line := range strings.Lines(string(text)) {
		title := strings.TrimSpace(dropped.ReplaceAllString(line, ""))
		if strings.HasPrefix(line, "#") && strings.ReplaceAll(strings.ToLower(title), " ", "-") == anchor {
			return true
		}
	}
	return false
}
