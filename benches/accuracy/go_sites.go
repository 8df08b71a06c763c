// Asks go/types where each call leads, and prints the sites that sites.py describes.
//
// Usage: go run go_sites.go REPOSITORY. It reads the module at the root and the standard library. Other imports are
// missing, and calls into them stay unresolved. Conversions and built-in functions are no calls.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type target struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

type site struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Name    string   `json:"name"`
	Targets []target `json:"targets"`
}

type loader struct {
	root, module string
	files        *token.FileSet
	standard     types.Importer
	loaded       map[string]*types.Package
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run go_sites.go REPOSITORY")
	}
	root, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	manifest, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module := regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)
	if module == nil {
		log.Fatalf("%s has no go.mod that names a module", root)
	}
	build.Default.CgoEnabled = false
	files := token.NewFileSet()
	l := &loader{root, string(module[1]), files, importer.ForCompiler(files, "source", nil), map[string]*types.Package{}}
	err = filepath.WalkDir(root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == ".git" || name == "vendor" {
			return filepath.SkipDir
		}
		found, _ := build.ImportDir(folder, 0)
		l.report(folder, append(found.GoFiles, found.TestGoFiles...))
		l.report(folder, found.XTestGoFiles)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

// Import never goes to the network: a package of another module is simply missing.
func (l *loader) Import(path string) (*types.Package, error) {
	if path != l.module && !strings.HasPrefix(path, l.module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fs.ErrNotExist
		}
		return l.standard.Import(path)
	}
	if known, ok := l.loaded[path]; ok {
		return known, nil
	}
	folder := filepath.Join(l.root, strings.TrimPrefix(path, l.module))
	found, _ := build.ImportDir(folder, 0)
	l.loaded[path], _ = l.check(folder, found.GoFiles, nil)
	return l.loaded[path], nil
}

func (l *loader) check(folder string, names []string, info *types.Info) (*types.Package, []*ast.File) {
	var parsed []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(l.files, filepath.Join(folder, name), nil, 0); err == nil {
			parsed = append(parsed, file)
		}
	}
	config := types.Config{Importer: l, Error: func(error) {}}
	checked, _ := config.Check(l.module+strings.TrimPrefix(folder, l.root), l.files, parsed, info)
	return checked, parsed
}

func (l *loader) report(folder string, names []string) {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, parsed := l.check(folder, names, info)
	for _, file := range parsed {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				l.print(calledName(call.Fun), info)
			}
			return true
		})
	}
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := callee.(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	}
	return nil
}

func (l *loader) print(name *ast.Ident, info *types.Info) {
	if name == nil {
		return
	}
	at := l.place("", name.Pos(), name.Name)
	found := site{at.Path, at.Line, name.Name, []target{}}
	switch object := info.Uses[name].(type) {
	case *types.Func:
		found.Targets = append(found.Targets, l.place("definition", object.Pos(), object.Name()))
	case *types.Var:
		found.Targets = append(found.Targets, l.place("value", object.Pos(), object.Name()))
	case *types.TypeName, *types.Builtin:
		return
	}
	if err := json.NewEncoder(os.Stdout).Encode(found); err != nil {
		log.Fatal(err)
	}
}

func (l *loader) place(kind string, at token.Pos, name string) target {
	position := l.files.Position(at)
	if !strings.HasPrefix(position.Filename, l.root+string(filepath.Separator)) {
		return target{Kind: "outside"}
	}
	return target{kind, filepath.ToSlash(position.Filename[len(l.root)+1:]), position.Line, name}
}
