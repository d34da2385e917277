package network_test

import (
	"fmt"
	"testing"

	"example.com/terraform-provider-google/network"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-testing/helper/acctest"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

const address = "google_compute_network.test"

var factories = map[string]func() (*schema.Provider, error){
	"google": func() (*schema.Provider, error) { return network.Provider(), nil },
}

func randomName() string {
	return "tf-test-" + acctest.RandString(10)
}

func config(name, description string) string {
	return fmt.Sprintf(`
resource "google_compute_network" "test" {
  name        = %q
  description = %q
}
`, name, description)
}

func TestAccNetwork_basic(t *testing.T) {
	name := randomName()
	resource.Test(t, resource.TestCase{
		ProviderFactories: factories,
		Steps: []resource.TestStep{
			{Config: config(name, "first"), Check: resource.TestCheckResourceAttr(address, "description", "first")},
			{ResourceName: address, ImportState: true, ImportStateVerify: true},
			{Config: config(name, "second")},
		},
	})
}
