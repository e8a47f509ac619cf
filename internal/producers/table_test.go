//go:build producers

package producers

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// results holds a row of Markdown for each recording that was compared.
type results struct {
	mu   sync.Mutex
	rows []string
}

var table results

func (r *results) add(cells ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rows = append(r.rows, "| "+strings.Join(cells, " | ")+" |")
}

func TestMain(m *testing.M) {
	m.Run()
	if len(table.rows) > 0 {
		slices.Sort(table.rows)
		fmt.Println("\n| Agent | Scenario | Recording | Facts that are not simply equal |\n|---|---|---|---|")
		fmt.Println(strings.Join(table.rows, "\n"))
	}
}
