package pdf

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCompiledCodeIsKeptUntilItIsDamaged(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	compiles := func() (announced bool) {
		pool, err := startFromCache(func() { announced = true })
		if err != nil {
			t.Fatal(err)
		}
		pool.Close()
		return announced
	}
	if !compiles() {
		t.Error("the first start was not announced")
	}
	folder, _ := cacheFolder()
	entries, _ := filepath.Glob(filepath.Join(folder, "*", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %q", entries)
	}
	if err := os.WriteFile(entries[0]+".1.tmp", []byte("of another process"), 0o600); err != nil || compiles() {
		t.Errorf("the second start compiled again (%v)", err)
	}
	code, _ := os.ReadFile(entries[0])
	code[len(code)-2] ^= 1
	if err := os.WriteFile(entries[0], code, 0o600); err != nil || !compiles() {
		t.Errorf("a damaged entry was used (%v)", err)
	}
	ofAnotherProcessor := entries[0] + "0"
	if err := os.Rename(entries[0], ofAnotherProcessor); err != nil || compiles() || compiles() {
		t.Errorf("the cache was thrown away when it gained a second entry (%v)", err)
	}
}
