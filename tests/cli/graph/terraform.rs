use super::check;

#[test]
fn addresses_are_found_in_their_folder_and_through_modules() {
    check(
        r#"
        //- main.tf
        module "net" {
          source = "./net"
          range  = local.range
        }
        resource "aws_instance" "web" { subnet_id = module.net.subnet }
        //- locals.tf
        locals { range = "10.0.0.0/16" }
        //- net/main.tf
        variable "range" {}
        resource "aws_subnet" "main" { cidr_block = var.range }
        output "subnet" { value = aws_subnet.main.id }
        "#,
        "main.tf#module.net references locals.tf#local.range
         main.tf#module.net references net/main.tf#var.range
         main.tf#aws_instance.web references main.tf#module.net
         main.tf#aws_instance.web references net/main.tf#output.subnet
         net/main.tf#aws_subnet.main references net/main.tf#var.range
         net/main.tf#output.subnet references net/main.tf#aws_subnet.main",
    );
}
