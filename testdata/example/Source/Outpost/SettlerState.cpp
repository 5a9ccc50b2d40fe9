#include "SettlerState.h"

#include "Net/UnrealNetwork.h"

void ASettlerState::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ASettlerState, Kills);
	DOREPLIFETIME_CONDITION(ASettlerState, Credits, COND_OwnerOnly);
}

void ASettlerState::PayBounty(int32 Amount)
{
	++Kills;
	Credits += Amount;
	ClientAnnounceBounty(Amount);
}

void ASettlerState::ClientAnnounceBounty_Implementation(int32 Amount)
{
	ShowBounty(Amount);
}

void ASettlerState::OnRep_Kills()
{
	++MedalsShown;
}

void AQuartermasterState::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	DOREPLIFETIME(AQuartermasterState, Requisitions);
}
