// A git checkout of a tiny provider that Go can build, under the name of google or google-beta.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

const dependencies = (file) => readFileSync(join(ROOT, 'test/with-go/provider', file), 'utf8');

const main = (module) => `package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"${module}/services/container"
)

func main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: container.Provider}) }
`;

/** Making a pool reads one address, which has the API's version in it. */
const provider = (version) => `package container

import (
	"net/http"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var fields = map[string]*schema.Schema{"name": text()}

func text() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true} }

func block(name string, member *schema.Schema) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{name: member}}}
}

func create(d *schema.ResourceData, _ any) error {
	response, err := http.Get("https://container.googleapis.com/${version}/projects/" + os.Getenv("GOOGLE_PROJECT") + "/locations/us-central1-a/serverConfig")
	if err != nil {
		return err
	}
	d.SetId("pool")
	return response.Body.Close()
}

func Provider() *schema.Provider {
	nothing := func(*schema.ResourceData, any) error { return nil }
	pool := &schema.Resource{Schema: fields, Create: create, Read: nothing, Delete: nothing}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"google_container_node_pool": pool}}
}
`;

/** A file that adds a field to the pool. `value` is a Go expression. */
export const fieldFile = (name, value = 'text()') =>
  `package container\n\nfunc init() { fields["${name}"] = ${value} }\n`;

export const testFile = (name, settings = 'name = "pool"') => `package container

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func TestAcc${name}(t *testing.T) {
	resource.Test(t, resource.TestCase{
		Providers: map[string]*schema.Provider{"google": Provider()},
		Steps:     []resource.TestStep{{Config: \`resource "google_container_node_pool" "p" { ${settings} }\`}},
	})
}
`;

export function providerFiles(name) {
  const module = `example.com/terraform-provider-${name}`;
  return {
    'go.mod': dependencies('go.mod').replace(/^module .*/m, `module ${module}`),
    'go.sum': dependencies('go.sum'),
    'main.go': main(module),
    'services/container/provider.go': provider(name === 'google' ? 'v1' : 'v1beta1'),
    'services/container/size.go': fieldFile('size'),
    'services/container/pool_test.go': testFile('Pool'),
  };
}
