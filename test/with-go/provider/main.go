// A provider with one resource, a Compute network, for tfvcr's tests of compiled Go tests.
package main

import (
	"example.com/terraform-provider-google/network"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: network.Provider})
}
