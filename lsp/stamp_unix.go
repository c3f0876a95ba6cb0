//go:build unix

package lsp

import "golang.org/x/sys/unix"

func stampOf(path string) (s stamp, isFile bool) {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil || st.Mode&unix.S_IFMT != unix.S_IFREG {
		return stamp{}, false
	}
	return stamp{size: st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano()}, true
}
