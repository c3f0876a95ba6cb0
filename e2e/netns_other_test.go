//go:build e2e && !linux

package e2e

func leaveNetwork() (bool, error) { return false, nil }
