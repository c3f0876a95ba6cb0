package commit

import "testing"

func TestBothKindsOfLockExclude(t *testing.T) {
	for name, try := range map[string]func([]key) (func(), error){"this system's": tryKeys, "files": tryLockFiles} {
		t.Run(name, func(t *testing.T) {
			a, b, c := key{everywhere, numberOf(t.TempDir())}, key{everywhere, numberOf(t.TempDir())}, key{everywhere, numberOf(t.TempDir())}
			free := func(keys ...key) bool {
				unlock, err := try(keys)
				if must(t, err); unlock != nil {
					unlock()
				}
				return unlock != nil
			}
			unlock, err := try([]key{a, b})
			must(t, err)
			if free(c, b) || free(a) || !free(c) {
				t.Error("while a and b are held, only c may be free")
			}
			if unlock(); !free(a, b, c) {
				t.Error("the keys were not released")
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
