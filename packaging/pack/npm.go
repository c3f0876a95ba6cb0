package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

const npmSource = "packaging/npm"

// packNPM makes a package for each binary, and the one that has them as optional
// dependencies. npm installs only that of its platform, and runs no script.
func (r release) packNPM() error {
	var manifest object
	out := filepath.Join(r.out, "npm")
	if err := errors.Join(readJSON(npmSource+"/package.json", &manifest), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	platforms := object{}
	for _, b := range r.binaries {
		system, cpu := cmp.Or(map[string]string{"windows": "win32"}[b.Goos], b.Goos), cmp.Or(map[string]string{"amd64": "x64"}[b.Goarch], b.Goarch)
		platform := name + "-" + system + "-" + cpu
		platforms[platform] = r.Version
		dir := filepath.Join(r.stage, platform)
		if err := copyFile(filepath.Join(dir, b.fileName()), b.Path, 0o755); err != nil {
			return err
		}
		if err := npmPack(dir, out, object{
			"name": platform, "version": r.Version, "description": "The darn program, which " + name + " installs",
			"license": manifest["license"], "repository": manifest["repository"],
			"os": []string{system}, "cpu": []string{cpu}, "preferUnplugged": true,
		}); err != nil {
			return err
		}
	}

	dir := filepath.Join(r.stage, name)
	if err := errors.Join(
		run(npmSource, nil, "npm", "run", "--silent", "build", "--", "--outDir", filepath.Join(dir, "lib")),
		copyFile(filepath.Join(dir, "README.md"), npmSource+"/README.md", 0o644),
	); err != nil {
		return err
	}
	manifest["version"], manifest["optionalDependencies"] = r.Version, platforms
	delete(manifest, "scripts")
	delete(manifest, "devDependencies")
	delete(manifest, "private")
	return npmPack(dir, out, manifest)
}

func npmPack(dir, out string, manifest object) error {
	if err := errors.Join(writeJSON(filepath.Join(dir, "package.json"), manifest), copyFile(filepath.Join(dir, "LICENSE"), "LICENSE", 0o644)); err != nil {
		return err
	}
	return run(dir, nil, "npm", "pack", "--silent", "--pack-destination", out)
}

// writeServerEntry writes what the MCP registry lists, which points at the npm package.
func (r release) writeServerEntry() error {
	var manifest struct{ MCPName, Description string }
	if err := readJSON(npmSource+"/package.json", &manifest); err != nil {
		return err
	}
	return writeJSON(filepath.Join(r.out, "server.json"), object{
		"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":    manifest.MCPName, "title": "darn", "description": manifest.Description, "version": r.Version,
		"repository": object{"url": "https://github.com/darn/darn", "source": "github"},
		"packages": []object{{
			"registryType": "npm", "identifier": name, "version": r.Version, "transport": object{"type": "stdio"},
			"packageArguments": []object{{"type": "positional", "value": "mcp"}},
		}},
	})
}
